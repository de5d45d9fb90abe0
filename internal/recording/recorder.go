package recording

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/files"
	"github.com/openchrome/openchrome/internal/web"
)

// Recorder is a recording in progress. It is an actors.Witness.
type Recorder struct {
	Session *actors.Session
	shelf   Shelf
	// scrub takes named secrets out of text.
	scrub   func(string) string
	stop    context.CancelFunc
	stopped chan struct{}
	changed chan struct{}

	mu    sync.Mutex
	trace Trace
	// due is the entry whose keyframe is to be taken next, in dueIn.
	due       int
	dueIn     *actors.Tab
	keyframes int
	// unsaved is why the trace could not be stored.
	unsaved error
}

// Start records a session until Stop, or until the session ends.
func (s Shelf) Start(ctx context.Context, session *actors.Session, scrub func(string) string) (*Recorder, error) {
	r := &Recorder{
		Session: session, shelf: s, scrub: scrub, stopped: make(chan struct{}), changed: make(chan struct{}, 1),
		trace: Trace{Version: version, ID: files.NewID(), Started: time.Now(), Private: session.Access().Owner},
	}
	if err := s.Save(r.trace); err != nil {
		return nil, err
	}
	if err := session.StartRecording(ctx, r); err != nil {
		_ = s.Remove(r.ID())
		return nil, err
	}
	var life context.Context
	life, r.stop = context.WithCancel(context.Background())
	session.AfterEnd(r.stop)
	live.Store(filepath.Join(s.Dir, r.ID()), r)
	go r.keep(life)
	return r, nil
}

// ID is the recording's.
func (r *Recorder) ID() string { return r.trace.ID }

// Trace is what has been recorded so far.
func (r *Recorder) Trace() Trace {
	r.mu.Lock()
	defer r.mu.Unlock()
	t := r.trace
	t.Entries = slices.Clone(t.Entries)
	return t
}

// Witness adds a deed.
func (r *Recorder) Witness(tab *actors.Tab, d page.Deed) {
	d.URL = r.scrub(d.URL)
	for i, value := range d.Values {
		if d.Values[i] = r.scrub(value); d.Values[i] != value && d.Kind == page.DeedFill {
			d.Secret, d.Values = true, nil
			break
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	entries := r.trace.Entries
	// A page that keeps changing keeps only its first state and its last.
	if n := len(entries); d.Kind == page.DeedPage && n > 1 && entries[n-1].Kind == d.Kind && entries[n-2].Kind == d.Kind &&
		entries[n-1].Tab == tab.ID() && entries[n-1].URL == d.URL {
		entries = entries[:n-1]
	}
	if r.trace.Full = len(entries) == mostEntries; r.trace.Full {
		return
	}
	r.trace.Entries = append(r.trace.Entries[:len(entries)], Entry{Deed: d, Tab: tab.ID()})
	if d.Kind != page.DeedPage && d.Kind != page.DeedFocus && d.Kind != page.DeedPopup && r.keyframes < mostKeyframes {
		r.due, r.dueIn = len(entries), tab
	}
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

// keep takes the keyframes, and saves the trace as it changes.
func (r *Recorder) keep(life context.Context) {
	defer close(r.stopped)
	defer live.Delete(filepath.Join(r.shelf.Dir, r.ID()))
	for life.Err() == nil {
		select {
		case <-r.changed:
			select {
			case <-time.After(keyframeDelay):
			case <-life.Done():
			}
		case <-life.Done():
		}
		r.takeKeyframe()
		r.unsaved = r.shelf.Save(r.Trace())
	}
}

func (r *Recorder) takeKeyframe() {
	r.mu.Lock()
	entry, tab := r.due, r.dueIn
	r.dueIn = nil
	r.mu.Unlock()
	if tab == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	// A step without a picture is still a step.
	if picture, err := tab.Picture(ctx); err == nil && files.Replace(keyframeFile(filepath.Join(r.shelf.Dir, r.ID()), entry), picture) == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.trace.Entries[entry].Keyframe = true
		r.keyframes++
	}
}

// Stop returns the whole trace, once it is stored.
func (r *Recorder) Stop(ctx context.Context) (Trace, error) {
	r.Session.FlushRecording(ctx)
	r.stop() // the last keyframe is taken while secrets are still painted over
	<-r.stopped
	r.Session.StopRecording(ctx)
	return r.Trace(), r.unsaved
}

// BeginAt has the recording open the page that a tab already shows.
func (r *Recorder) BeginAt(tab *actors.Tab) {
	if address := tab.Place().URL; web.Origin(address) != "" {
		r.Witness(tab, page.Deed{Kind: page.DeedNavigate, URL: address})
	}
}
