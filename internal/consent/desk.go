package consent

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"github.com/openchrome/openchrome/internal/fault"
)

// Question is for the person. Whoever has its ID can answer it, so an agent is never shown that.
type Question struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Choices are the ways of saying yes.
	Choices []string `json:"choices"`
	// Session is the id of the one that asks.
	Session string `json:"session"`
}

// Declined is the answer that says no. Any other is an index of Choices.
const Declined = -1

// Pending is a question at the desk.
type Pending struct {
	Question
	agreed func(choice int)
	// closed ends with the question, and choice is then its answer.
	closed context.Context
	close  context.CancelFunc
	choice int
}

// Desk has the questions of one browser. The zero value is ready.
type Desk struct {
	mu      sync.Mutex
	open    []*Pending
	changed chan struct{}
	// attendedUntil is how long a popup or a dashboard is known to be showing the questions.
	attendedUntil time.Time
}

const (
	questionLife = 10 * time.Minute
	// mostQuestions keeps one session from burying the person in them.
	mostQuestions = 5
)

// Ask files a question until it is answered, life ends or it grows old. One that is already open is not asked twice.
func (d *Desk) Ask(life context.Context, q Question, agreed func(choice int)) (*Pending, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	own := 0
	for _, p := range d.open {
		if p.Session != q.Session {
			continue
		}
		if own++; p.Text == q.Text && slices.Equal(p.Choices, q.Choices) {
			return p, nil
		}
	}
	if own >= mostQuestions {
		return nil, fault.New(fault.NeedsPermission, "%d questions are already waiting for the user", own).Then("ask them to answer those first")
	}
	q.ID = rand.Text()
	p := &Pending{Question: q, agreed: agreed, choice: Declined}
	p.closed, p.close = context.WithTimeout(life, questionLife)
	context.AfterFunc(p.closed, func() { d.Answer(q.ID, Declined) })
	d.open = append(d.open, p)
	d.announce()
	return p, nil
}

// Answer reports whether the question was open, and has that choice.
func (d *Desk) Answer(id string, choice int) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	i := slices.IndexFunc(d.open, func(p *Pending) bool { return p.ID == id })
	if i < 0 || choice < Declined || choice >= len(d.open[i].Choices) {
		return false
	}
	p := d.open[i]
	d.open = slices.Delete(d.open, i, i+1)
	if p.choice = choice; choice != Declined {
		p.agreed(choice)
	}
	p.close()
	d.announce()
	return true
}

// Await waits up to patience for the answer, if anybody could be looking at the question.
func (d *Desk) Await(ctx context.Context, p *Pending, patience time.Duration) (choice int, answered bool) {
	d.mu.Lock()
	if time.Now().After(d.attendedUntil) {
		patience = 0
	}
	d.mu.Unlock()
	select {
	case <-p.closed.Done():
	case <-ctx.Done():
	case <-time.After(patience):
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return p.choice, p.closed.Err() != nil
}

// Attendance is how long after a call of Show its caller counts as watching.
const Attendance = 5 * time.Second

// Show returns the open questions for a place where the person sees them, and a channel that is closed when they change.
func (d *Desk) Show() ([]Question, <-chan struct{}) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.attendedUntil = time.Now().Add(Attendance)
	questions := make([]Question, len(d.open))
	for i, p := range d.open {
		questions[i] = p.Question
	}
	if d.changed == nil {
		d.changed = make(chan struct{})
	}
	return questions, d.changed
}

func (d *Desk) announce() {
	if d.changed != nil {
		close(d.changed)
		d.changed = nil
	}
}
