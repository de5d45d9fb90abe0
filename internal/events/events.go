// Package events tells whoever is watching a data folder that a conversation, a recording or a routine in it has changed.
// It reaches this process only. A watcher that falls behind is cut off, and starts again from what is stored.
package events

import (
	"context"
	"sync"
)

// Event is a change to the thing of that id. Topic is conversations, recordings or routines.
type Event struct {
	Topic string `json:"topic"`
	ID    string `json:"id"`
	// Data is what is new, if the topic tells that.
	Data any `json:"data,omitzero"`
}

const backlog = 1024

var (
	mu       sync.Mutex
	watchers = map[chan Event]string{}
)

// Publish never waits.
func Publish(home string, e Event) {
	mu.Lock()
	defer mu.Unlock()
	for watcher, watched := range watchers {
		if watched != home {
			continue
		}
		select {
		case watcher <- e:
		default:
			delete(watchers, watcher)
			close(watcher)
		}
	}
}

// Watch returns the events from now until ctx ends.
func Watch(ctx context.Context, home string) <-chan Event {
	watcher := make(chan Event, backlog)
	mu.Lock()
	defer mu.Unlock()
	watchers[watcher] = home
	context.AfterFunc(ctx, func() {
		mu.Lock()
		defer mu.Unlock()
		if _, open := watchers[watcher]; open {
			delete(watchers, watcher)
			close(watcher)
		}
	})
	return watcher
}
