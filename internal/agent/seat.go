package agent

import (
	"context"
	"path/filepath"
	"sync"
	"time"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/web"
)

// Seat is a conversation's way to a browser.
type Seat struct {
	Tools *registry.Registry
	// Client may use the conversation's folder, and no other.
	Client *actors.Client
	// Life ends when the browser's process begins to stop.
	Life context.Context
	// Leave, if not nil, is called once the tabs have closed.
	Leave func()

	session *actors.Session
	expiry  *time.Timer
}

const (
	sessionName = "agent"
	// lingerTime is how long tabs wait for the person's next word.
	lingerTime = 15 * time.Minute
)

// parked has the *Seat of each conversation that may go on, by its folder.
var parked sync.Map

func (s Shelf) park(id string, seat *Seat) {
	key := filepath.Join(s.Dir, id)
	seat.expiry = time.AfterFunc(lingerTime, func() {
		if parked.CompareAndDelete(key, seat) {
			seat.leave()
		}
	})
	parked.Store(key, seat)
}

// unpark returns nil if there is none.
func (s Shelf) unpark(id string) *Seat {
	found, ok := parked.LoadAndDelete(filepath.Join(s.Dir, id))
	if !ok {
		return nil
	}
	seat := found.(*Seat)
	seat.expiry.Stop()
	return seat
}

func (seat *Seat) leave() {
	if seat == nil {
		return
	}
	seat.Client.Leave()
	_ = seat.Client.End(seat.Life, sessionName)
	if seat.Leave != nil {
		seat.Leave()
	}
}

func (seat *Seat) call(ctx context.Context, tool string, args []byte) registry.Reply {
	return seat.Tools.Serve(ctx, seat.Client, registry.Caller{Unnamed: sessionName}, tool, args)
}

func (seat *Seat) tabs(ctx context.Context) (tabs []*actors.Tab) {
	workers, _ := seat.session.Workers(ctx)
	for _, w := range workers {
		tabs = append(tabs, w.Tabs...)
	}
	return tabs
}

// show puts a tab before the person. One that has no window is loaded again in one, or its site is if that would send a form again.
func (seat *Seat) show(ctx context.Context, id string) error {
	tab, err := seat.session.Tab(ctx, id)
	if err != nil {
		return err
	}
	if seat.Tools.Windowless && tab.Tier() != actors.Headed {
		args := registry.Fields{"tabId": tab.ID(), "url": "reload", "headed": true}
		if place := tab.Place(); place.Submitted {
			args["url"] = web.Origin(place.URL)
		}
		if reply := seat.call(ctx, "navigate", registry.JSON(args)); reply.Fault != nil && tab.Tier() != actors.Headed {
			return reply.Fault
		}
	}
	return tab.HandToPerson(ctx)
}
