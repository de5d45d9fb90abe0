package bridge

import (
	"context"
	"encoding/json/v2"
	"slices"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto"

	"github.com/openchrome/openchrome/cdp/socket"
	"github.com/openchrome/openchrome/internal/consent"
)

// link is one browser's connection. Once taken, it is the transport of a cdp.Browser, and ends with it.
type link struct {
	socket.Transport
	bridge *Bridge
	pair   Pair
	life   context.Context
	end    context.CancelFunc
	taken  atomic.Bool
	// inbox has what the browser says, as against what its popup does.
	inbox chan *cdproto.Message
}

func newLink(b *Bridge, pair Pair, wire socket.Transport) *link {
	l := &link{Transport: wire, bridge: b, pair: pair, inbox: make(chan *cdproto.Message)}
	l.life, l.end = context.WithCancel(b.life)
	return l
}

func (l *link) run() {
	defer l.end()
	go l.report()
	for {
		msg := new(cdproto.Message)
		switch err := l.Receive(l.life, msg); {
		case err != nil:
			return
		case msg.Method == "OpenChrome.choose":
			_ = ChangePairs(l.bridge.home, func(p *Pairs) error { return p.Choose(l.pair.Name) })
		case msg.Method == "OpenChrome.answer":
			var answer struct {
				ID     string `json:"id"`
				Choice int    `json:"choice"`
			}
			if json.Unmarshal(msg.Params, &answer) == nil {
				l.bridge.desk.Answer(answer.ID, answer.Choice)
			}
		case l.taken.Load():
			select {
			case l.inbox <- msg:
			case <-l.life.Done():
			}
		}
	}
}

const reportInterval = time.Second

// report keeps the popup up to date and the extension's worker awake. It ends a link that has been unpaired, or is in use and no longer chosen.
func (l *link) report() {
	defer l.end()
	for l.life.Err() == nil {
		var state struct {
			Chosen    bool               `json:"chosen"`
			Questions []consent.Question `json:"questions"`
		}
		var changed <-chan struct{}
		pairs, _ := ReadPairs(l.bridge.home)
		if state.Chosen = pairs.chosen() == l.pair; state.Chosen {
			state.Questions, changed = l.bridge.desk.Show()
		} else if l.taken.Load() || !slices.Contains(pairs.Browsers, l.pair) {
			return
		}
		if l.Send(l.life, map[string]any{"method": "OpenChrome.state", "params": state}) != nil {
			return
		}
		select {
		case <-changed:
		case <-l.life.Done():
		case <-time.After(reportInterval):
		}
	}
}

func (l *link) Read(_ context.Context, into *cdproto.Message) error {
	select {
	case msg := <-l.inbox:
		*into = *msg
		return nil
	case <-l.life.Done():
		return l.life.Err()
	}
}

// Close has the extension clear up and call in again.
func (l *link) Close() error {
	if l.life.Err() == nil {
		l.bridge.expect()
	}
	l.end()
	return nil
}
