package actors

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/openchrome/openchrome/breaker"
	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/cdp/jar"
	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/reel"
)

// TabRecord is a tab that outlives its page and its browser. Ending its life closes it.
type TabRecord struct {
	ID        string
	number    int
	slot      slot
	worker    *WorkerRecord
	life      context.Context
	end       context.CancelCauseFunc
	activity  activity
	memory    *page.Memory
	storage   *jar.Items
	page      atomic.Pointer[page.Page]
	lodging   atomic.Pointer[lodging]
	film      atomic.Pointer[reel.Reel]
	parked    atomic.Bool
	hasPopups atomic.Bool
	breakers  atomic.Pointer[pageBreakers]
	// leaving counts the queued operations that will leave the page.
	leaving atomic.Int64

	// The tab actor owns these.
	queue   []*operation
	running *operation

	// The running operation owns these.
	acted        bool
	silentChecks int
	wipedAt      int
	// owed is what the next reply must say about a restore that has not been finished and reported.
	owed *Restoration
}

// pageBreakers are the breakers of one of the documents that a tab has loaded.
type pageBreakers struct {
	*breaker.Tab
	load int
}

// presentBreakers is nil if the tab has moved on since its last operation.
func (t *TabRecord) presentBreakers() *breaker.Tab {
	if b := t.breakers.Load(); b != nil && b.load == t.memory.Place().Load {
		return b.Tab
	}
	return nil
}

func newTabRecord(w *WorkerRecord, in *lodging) *TabRecord {
	number := int(w.session.key.client.tabs.Add(1))
	t := &TabRecord{ID: fmt.Sprint("t", number), number: number, worker: w, memory: &page.Memory{}, storage: &jar.Items{}}
	t.life, t.end = context.WithCancelCause(w.life)
	t.activity.touch()
	t.lodge(in)
	context.AfterFunc(t.life, func() {
		if p := t.page.Load(); p != nil {
			p.Target().Close()
		}
		t.lodge(&w.home)
		t.slot.stop()
		w.session.slot.send(tabClosed{t.ID})
	})
	return t
}

func (t *TabRecord) livePage() *page.Page {
	if p := t.page.Load(); p != nil && p.Target().Err() == nil {
		return p
	}
	return nil
}

// closed is also true of a tab that its page, or a person, closed.
func (t *TabRecord) closed() bool {
	if p := t.page.Load(); p != nil && errors.Is(p.Target().Err(), cdp.ErrDetached) {
		return p.Target().Browser.Root().Err() == nil || t.life.Err() != nil
	}
	return t.life.Err() != nil
}

type (
	operationEnded struct{}
	pageEnded      struct{ page *page.Page }
)

type tab struct {
	env  *Env
	self *Ref
	*TabRecord
}

// NewTab makes the actor that runs a tab's operations in order. It fails when
// its page crashes, and its next instance restores the page when next used.
func NewTab(env *Env, self *Ref, record *TabRecord) actor.Actor { return &tab{env, self, record} }

// A browser that is shutting down closes its tabs first, and those must come back.
const closeGrace = time.Second

func (a *tab) Receive(c actor.Context) {
	switch m := c.Message().(type) {
	case *actor.Started:
		if a.life.Err() != nil {
			a.self.Stop()
		} else if op := a.running; op != nil {
			// The end of this operation may have been told to an earlier instance.
			go func() {
				<-op.ended
				a.self.Send(operationEnded{})
			}()
		}
	case *operation:
		a.queue = append(slices.DeleteFunc(a.queue, (*operation).taken), m)
	case pageEnded:
		switch reason := m.page.Target().Err(); {
		case fault.Is(reason, fault.TabCrashed):
			panic(Crash{reason})
		case errors.Is(reason, cdp.ErrDetached):
			time.AfterFunc(closeGrace, func() {
				if a.closed() {
					a.end(errClosedItself(a.ID))
				}
			})
		}
	case operationEnded:
	default:
		return
	}
	a.runNext()
	if a.running != nil && a.running.giveWay != nil && slices.ContainsFunc(a.queue, func(o *operation) bool { return !o.upkeep }) {
		a.running.giveWay()
	}
}

func (a *tab) runNext() {
	if a.running != nil && !a.running.hasEnded() {
		return
	}
	a.running = nil
	for len(a.queue) > 0 && a.running == nil {
		op := a.queue[0]
		a.queue = slices.Delete(a.queue, 0, 1)
		if op.take() {
			a.running = op
			go func() {
				op.err = Contain(a.env.Log, func() error { return (&Tab{a.env, a.TabRecord}).perform(op) })
				close(op.ended)
				a.self.Send(operationEnded{})
			}()
		}
	}
}

func errClosedItself(id string) error {
	return fault.New(fault.NoTab, "tab %s was closed by its page or by a person", id).Then("call tabs_context")
}
