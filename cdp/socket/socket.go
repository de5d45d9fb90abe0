// Package socket carries the protocol over a WebSocket, and finds the address of a running browser's.
//
// It connects only to what it is told, through no proxy on loopback, and follows no redirect, which could take a key elsewhere.
package socket

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/chromedp"
	"github.com/coder/websocket"
)

// Transport is a WebSocket with one JSON message in each frame.
type Transport struct{ Conn *websocket.Conn }

// A PDF or a full-page screenshot is one message.
const largestMessage = 512 << 20

// New takes over a connection.
func New(conn *websocket.Conn) Transport {
	conn.SetReadLimit(largestMessage)
	return Transport{conn}
}

// Receive decodes the next message.
func (t Transport) Receive(ctx context.Context, into any) error {
	_, raw, err := t.Conn.Read(ctx)
	if err != nil {
		return err
	}
	return json.Unmarshal(raw, into, chromedp.DefaultUnmarshalOptions)
}

// Send encodes one message.
func (t Transport) Send(ctx context.Context, message any) error {
	raw, err := json.Marshal(message, chromedp.DefaultMarshalOptions)
	if err != nil {
		return err
	}
	return t.Conn.Write(ctx, websocket.MessageText, raw)
}

func (t Transport) Read(ctx context.Context, msg *cdproto.Message) error  { return t.Receive(ctx, msg) }
func (t Transport) Write(ctx context.Context, msg *cdproto.Message) error { return t.Send(ctx, msg) }

// Close does not wait for a browser that may be frozen.
func (t Transport) Close() error { return t.Conn.CloseNow() }

// Dialer reaches a browser. The zero value does so directly, and with no headers.
type Dialer struct {
	Header http.Header
	// Via makes the connections, in place of the default transport.
	Via http.RoundTripper
}

// Refusal is the status of a server that answered, and not as a browser's WebSocket.
type Refusal int

func (r Refusal) Error() string {
	return fmt.Sprintf("it answered %d %s", int(r), http.StatusText(int(r)))
}

func (d Dialer) client() *http.Client {
	return &http.Client{Transport: d.Via, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// withoutAddress keeps a key in the address out of the error.
func withoutAddress(err error) error {
	if inner, ok := errors.AsType[*url.Error](err); ok {
		return inner.Err
	}
	return err
}

// Dial connects to a ws:// or wss:// address, or to the browser whose debugging port has that http:// one.
func (d Dialer) Dial(ctx context.Context, address string) (Transport, error) {
	u, err := url.Parse(address)
	if err != nil {
		return Transport{}, withoutAddress(err)
	}
	if strings.HasPrefix(u.Scheme, "http") {
		about, err := d.Ask(ctx, address)
		if errors.Is(err, Refusal(http.StatusNotFound)) {
			// A port that was opened at chrome://inspect has no such page.
			about.WebSocket, err = "/devtools/browser", nil
		}
		named, unreadable := url.Parse(about.WebSocket)
		if err = errors.Join(err, unreadable); err != nil {
			return Transport{}, withoutAddress(err)
		}
		// Behind a tunnel the browser names a host that is not the one that we reached.
		u.Path = named.Path
	}
	conn, response, err := websocket.Dial(ctx, u.String(), &websocket.DialOptions{HTTPClient: d.client(), HTTPHeader: d.Header})
	if err != nil && response != nil {
		return Transport{}, Refusal(response.StatusCode)
	} else if err != nil {
		return Transport{}, withoutAddress(err)
	}
	return New(conn), nil
}

// About is what a browser's debugging port says of itself.
type About struct {
	Browser   string
	WebSocket string `json:"webSocketDebuggerUrl"`
}

// PortAddress is that of a debugging port on loopback.
func PortAddress(port int) string { return "http://127.0.0.1:" + strconv.Itoa(port) }

// Ask asks the debugging port at an http:// address.
func (d Dialer) Ask(ctx context.Context, address string) (about About, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return about, withoutAddress(err)
	}
	if request.URL.Path = strings.TrimSuffix(request.URL.Path, "/") + "/json/version"; d.Header != nil {
		request.Header = d.Header
	}
	response, err := d.client().Do(request)
	if err != nil {
		return about, withoutAddress(err)
	}
	defer response.Body.Close()
	if json.UnmarshalRead(io.LimitReader(response.Body, 1<<16), &about) != nil || about.WebSocket == "" {
		return about, Refusal(response.StatusCode)
	}
	return about, nil
}

// Advertised is the address that a browser with that data folder has written there. The browser may have quit since.
func Advertised(dataFolder string) (address string, found bool) {
	text, _ := os.ReadFile(filepath.Join(dataFolder, "DevToolsActivePort"))
	lines := strings.Fields(string(text))
	if len(lines) < 2 || !strings.HasPrefix(lines[1], "/") {
		return "", false
	}
	port, err := strconv.ParseUint(lines[0], 10, 16)
	return fmt.Sprintf("ws://127.0.0.1:%d%s", port, lines[1]), err == nil
}
