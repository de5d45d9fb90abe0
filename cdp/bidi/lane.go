package bidi

import (
	"slices"
	"strings"
	"sync"
)

// lane starts a tab's commands in order, as Chrome does and Firefox does not.
type lane struct {
	mu      sync.Mutex
	queue   []*call
	running bool
}

func (l *lane) add(c *call) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.queue = append(l.queue, c); !l.running {
		l.running = true
		go l.drain()
	}
}

// next is one command, or all the input at the head of the queue, which costs no more than one event does.
func (l *lane) next() (calls []*call) {
	l.mu.Lock()
	defer l.mu.Unlock()
	count := slices.IndexFunc(l.queue, func(c *call) bool { return !c.isInput() })
	if count < 0 {
		count = len(l.queue)
	}
	count = min(max(count, 1), len(l.queue))
	calls, l.queue, l.running = l.queue[:count], l.queue[count:], count > 0
	return calls
}

func (l *lane) drain() {
	for calls := l.next(); len(calls) > 0; calls = l.next() {
		switch c := calls[0]; {
		case c.isInput():
			err := perform(calls)
			for _, c := range calls {
				c.answer(nil, err)
			}
		case c.setsUp():
			c.run()
		default:
			// A script may take long, and those behind it need only come after its start.
			started := make(chan struct{})
			c.underWay = sync.OnceFunc(func() { close(started) })
			go func() {
				defer c.underWay()
				c.run()
			}()
			<-started
		}
	}
}

// setsUp is true of a command whose effect those behind it count on.
func (c *call) setsUp() bool {
	method := string(c.Method)
	return strings.HasPrefix(method, "Emulation.") || strings.HasSuffix(method, "Cookie") || strings.HasSuffix(method, "Cookies") ||
		slices.Contains([]string{"Page.addScriptToEvaluateOnNewDocument", "Input.insertText", "Browser.setPermission"}, method)
}
