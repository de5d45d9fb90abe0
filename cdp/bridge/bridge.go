package bridge

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/coder/websocket"

	"github.com/openchrome/openchrome/cdp/socket"
	"github.com/openchrome/openchrome/internal/consent"
	"github.com/openchrome/openchrome/internal/fault"
)

// Bridge listens until it is closed.
type Bridge struct {
	home   string
	port   int
	desk   *consent.Desk
	life   context.Context
	end    context.CancelFunc
	server *http.Server

	mu sync.Mutex
	// links are by secret.
	links map[string]*link
	// expectedUntil is how long a browser that is running may still take to call in.
	expectedUntil time.Time
}

// The extension tries once a second.
const arrivalPatience = 3 * time.Second

// Open listens on loopback. The chosen browser's popup shows the desk's questions.
func Open(home string, port int, desk *consent.Desk) (*Bridge, error) {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return nil, fault.New(fault.ExtensionDisconnected, "the extension's port is not free: %w", err).
			Then("end the program that has it, or set extension-port and run `openchrome extension unpack` again")
	}
	b := &Bridge{home: home, port: port, desk: desk, links: map[string]*link{}}
	b.life, b.end = context.WithCancel(context.Background())
	b.server = &http.Server{Handler: http.HandlerFunc(b.serve), ReadHeaderTimeout: handshakePatience, IdleTimeout: handshakePatience}
	b.expect()
	go func() { _ = b.server.Serve(listener) }()
	return b, nil
}

// Close ends every connection, upon which each extension closes our tabs.
func (b *Bridge) Close() {
	b.end()
	_ = b.server.Close()
}

func (b *Bridge) expect() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.expectedUntil = time.Now().Add(arrivalPatience)
}

func (b *Bridge) serve(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodHead {
		return
	}
	if !strings.HasPrefix(r.Header.Get("Origin"), "chrome-extension://") {
		http.Error(w, "this is for the OpenChrome extension", http.StatusForbidden)
		return
	}
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // the Origin has been checked
	if err != nil {
		return
	}
	defer conn.CloseNow() //nolint:errcheck // it may be closed already
	pair, err := b.handshake(b.life, conn)
	if err != nil {
		_ = conn.Close(unpaired, errUnpaired.Error())
		return
	}
	l := newLink(b, pair, socket.New(conn))
	b.mu.Lock()
	if earlier := b.links[pair.Secret]; earlier != nil {
		earlier.end()
	}
	b.links[pair.Secret] = l
	b.mu.Unlock()
	l.run()
}

// Take returns the connection to the chosen browser, for one user. It waits only for a browser that has not had time to call in.
func (b *Bridge) Take(ctx context.Context) (chromedp.Transport, error) {
	for {
		pairs, err := ReadPairs(b.home)
		if err != nil {
			return nil, fault.New(fault.ExtensionDisconnected, "%w", err).Then("correct or delete that file")
		}
		chosen := pairs.chosen()
		if chosen.Secret == "" {
			return nil, fault.New(fault.ExtensionDisconnected, "no browser is paired and chosen").
				Then("ask the user to open the OpenChrome extension's popup, and do as it says; `openchrome setup --use extension` installs it")
		}
		b.mu.Lock()
		l, late := b.links[chosen.Secret], time.Now().After(b.expectedUntil)
		b.mu.Unlock()
		if l != nil && l.life.Err() == nil && l.taken.CompareAndSwap(false, true) {
			return l, nil
		} else if late {
			return nil, fault.New(fault.ExtensionDisconnected, "the browser %s is closed, or its extension is off or has a new secret", chosen.Name).
				Then("ask the user to open it, or to choose another in the extension's popup")
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(10 * time.Millisecond):
		}
	}
}
