package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/files"
	"github.com/openchrome/openchrome/internal/llm"
	"github.com/openchrome/openchrome/internal/recording"
	"github.com/openchrome/openchrome/internal/routine"
)

// Limits hold from one word of the person's to the next. Zero is the default.
type Limits struct {
	Steps   int     `json:"maxSteps,omitzero"`
	Seconds float64 `json:"maxSeconds,omitzero"`
	Cost    float64 `json:"maxCost,omitzero"`
}

// DefaultLimits are those of an Order that gives none.
var DefaultLimits = Limits{Steps: 40, Seconds: 900, Cost: 1}

// Order is a task, or the person's next word in the conversation with that ID.
type Order struct {
	ID   string `json:"id,omitempty"`
	Text string `json:"text"`
	// Model is an alias or, with BaseURL, a model's own name. The default is the conversation's, or else the first alias.
	Model   string `json:"model,omitempty"`
	BaseURL string `json:"baseUrl,omitempty"`
	Limits

	// Key goes with BaseURL, and is not stored.
	Key string `json:"-"`
	// Linger keeps the tabs for a next word even when none has been asked for.
	Linger bool                               `json:"-"`
	Sit    func(folder string) (*Seat, error) `json:"-"`
}

const longestOrder = 100_000

// run is a conversation while the model has it.
type run struct {
	Conversation
	shelf  Shelf
	seat   *Seat
	model  llm.Model
	limits Limits
	// spent is this run's part of Usage.
	spent llm.Usage

	stop  context.CancelCauseFunc
	ended chan struct{}
}

// running has the *run of each conversation that this process is running, by its folder.
var running sync.Map

func (s Shelf) modelFor(o Order, c *Conversation) (m llm.Model, err error) {
	if o.Model == "" && o.BaseURL == "" {
		o.Model, o.BaseURL = c.Model, c.Endpoint
	}
	if m = (llm.Model{Alias: o.Model, Name: o.Model, BaseURL: o.BaseURL, Key: o.Key}); o.BaseURL == "" {
		m, err = llm.Aliases{Home: s.home}.Find(o.Model)
	}
	if c.Model, c.Endpoint = m.Alias, o.BaseURL; err == nil && o.Cost > 0 && m.InputPrice+m.OutputPrice == 0 {
		err = fault.New(fault.InvalidInput, "%s has no prices, so a limit on cost could not hold", m.Alias).Then("give its alias prices, or limit the steps")
	}
	return m, cmp.Or(err, m.Check())
}

// Start sets the model going, and returns the conversation's id at once.
func (s Shelf) Start(o Order) (id string, err error) {
	if o.Text = strings.TrimSpace(o.Text); o.Text == "" || len(o.Text) > longestOrder {
		return "", fault.New(fault.InvalidInput, "say what to do, in up to %d bytes", longestOrder)
	} else if o.Steps < 0 || o.Seconds < 0 || o.Seconds > 86400 || o.Cost < 0 {
		return "", fault.New(fault.InvalidInput, "a limit cannot be below 0, or over a day")
	}
	r := &run{shelf: s, ended: make(chan struct{})}
	r.limits = Limits{cmp.Or(o.Steps, DefaultLimits.Steps), cmp.Or(o.Seconds, DefaultLimits.Seconds), cmp.Or(o.Cost, DefaultLimits.Cost)}
	lock, err := r.open(o)
	if err != nil {
		return "", err
	}
	if r.seat = s.unpark(r.ID); r.seat == nil {
		r.seat, err = o.Sit(r.Folder)
	}
	if err == nil {
		r.answerOpenCalls("The process ended during this call, which may or may not have taken effect.")
		r.Status, r.Answer = Running, ""
		if err = r.add(Entry{Message: llm.Message{Role: llm.User, Text: o.Text}}); err != nil {
			r.seat.leave()
		}
	}
	if err != nil {
		if _ = lock.Close(); o.ID == "" {
			_ = s.Remove(r.ID)
		}
		return "", err
	}
	var ctx context.Context
	ctx, r.stop = context.WithCancelCause(r.seat.Life)
	running.Store(filepath.Join(s.Dir, r.ID), r)
	go r.live(ctx, lock, o.Linger)
	return r.ID, nil
}

// open locks the conversation that the order names, or a new one.
func (r *run) open(o Order) (lock *flock.Flock, err error) {
	s := r.shelf
	if o.ID == "" {
		id := files.NewID()
		r.Conversation = Conversation{Version: version, Summary: Summary{ID: id, Task: o.Text, Started: time.Now(), Folder: filepath.Join(s.Dir, id, "files")}}
		if r.model, err = s.modelFor(o, &r.Conversation); err == nil {
			err = os.MkdirAll(r.Folder, 0o700)
		}
		if err != nil {
			return nil, err
		}
		return s.lock(id)
	}
	if _, err = s.Folder(o.ID); err == nil {
		lock, err = s.lock(o.ID)
	}
	if err != nil {
		return nil, err
	}
	if r.Conversation, err = s.read(o.ID); err == nil {
		r.model, err = s.modelFor(o, &r.Conversation)
	}
	if err != nil {
		_ = lock.Close()
	}
	return lock, err
}

// ending is a cause that is no failure.
type ending struct {
	Status
	why string
}

func (e ending) Error() string { return e.why }

func (r *run) live(ctx context.Context, lock *flock.Flock, linger bool) {
	limit := time.Duration(r.limits.Seconds * float64(time.Second))
	ctx, cancel := context.WithTimeoutCause(ctx, limit, ending{Stopped, fmt.Sprintf("It reached its limit of %s.", limit)})
	defer cancel()
	err := r.recorded(ctx)
	if e, ok := errors.AsType[ending](err); ok {
		r.Status, r.Answer = e.Status, e.why
	} else {
		f := fault.From(err)
		r.Status, r.Answer = Failed, strings.TrimSuffix(f.Message+"; "+f.Next, "; ")
	}
	r.answerOpenCalls("This call was not made, as the run ended first.")
	if err := r.shelf.save(&r.Conversation); err != nil {
		r.seat.Tools.Log.Error("a conversation could not be saved", "id", r.ID, "error", err)
	}
	if linger || r.Status == Waiting {
		r.shelf.park(r.ID, r.seat)
	} else {
		r.seat.leave()
	}
	_ = lock.Close()
	running.CompareAndDelete(filepath.Join(r.shelf.Dir, r.ID), r)
	r.shelf.tell(r.ID, News{Status: r.Status})
	close(r.ended)
}

// recorded works the task, and keeps what is done so that it can become a routine.
func (r *run) recorded(ctx context.Context) (err error) {
	if r.seat.session, err = r.seat.Client.Session(ctx, sessionName); err != nil {
		return err
	}
	r.Session = r.seat.session.ID()
	intent := r.Messages[len(r.Messages)-1].Text
	tabs := r.seat.tabs(ctx)
	for _, tab := range tabs {
		tab.TakeBack()
	}
	if len(tabs) == 0 && r.Tab != "" {
		r.Tab = ""
		if err := r.note("The tabs that you had have been closed."); err != nil {
			return err
		}
	}
	shelf := recording.In(r.shelf.home)
	recorder, unrecordable := shelf.Start(ctx, r.seat.session, r.seat.Tools.Secrets.Scrub)
	if unrecordable != nil {
		return r.work(ctx)
	}
	if i := slices.IndexFunc(tabs, func(tab *actors.Tab) bool { return tab.ID() == r.Tab }); i >= 0 {
		recorder.BeginAt(tabs[i])
	}
	begun := len(routine.Fold(recorder.Trace()))
	err = r.work(ctx)
	trace, _ := recorder.Stop(r.seat.Life)
	if trace.Intent = intent; len(routine.Fold(trace)) > begun && shelf.Save(trace) == nil {
		r.Recordings = append(r.Recordings, trace.ID)
	} else {
		_ = shelf.Remove(trace.ID)
	}
	return err
}

func (s Shelf) own(id string) *run {
	found, _ := running.Load(filepath.Join(s.Dir, id))
	r, _ := found.(*run)
	return r
}

// Wait returns the conversation once it is not running, in this process or another.
func (s Shelf) Wait(ctx context.Context, id string) (Conversation, error) {
	for {
		var ended <-chan struct{}
		var poll <-chan time.Time
		if r := s.own(id); r != nil {
			ended = r.ended
		} else if c, err := s.Load(id); err != nil || c.Status != Running {
			return c, err
		} else {
			poll = time.After(200 * time.Millisecond)
		}
		select {
		case <-ended:
		case <-poll:
		case <-ctx.Done():
			return Conversation{}, context.Cause(ctx)
		}
	}
}

// Stop returns once the conversation has stopped.
func (s Shelf) Stop(ctx context.Context, id string) (Conversation, error) {
	return s.interrupt(ctx, id, ending{Stopped, "You stopped it."})
}

func (s Shelf) interrupt(ctx context.Context, id string, why ending) (Conversation, error) {
	if r := s.own(id); r != nil {
		r.stop(why)
	} else if c, err := s.Load(id); err == nil && c.Status == Running {
		return c, fault.New(fault.NotActionable, "another process is running the conversation").Then("stop it there")
	}
	return s.Wait(ctx, id)
}

// HandOver stops the model, and puts its tab before the person.
func (s Shelf) HandOver(ctx context.Context, id string) (Conversation, error) {
	c, err := s.interrupt(ctx, id, ending{Waiting, "You have taken over. Say so when it should go on."})
	if err != nil {
		return c, err
	}
	seat := s.unpark(id)
	if seat == nil {
		return c, fault.New(fault.NoTab, "its tabs have closed")
	}
	defer s.park(id, seat)
	return c, seat.show(ctx, c.Tab)
}
