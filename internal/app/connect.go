package app

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"runtime"
	"sync"
	"syscall"

	"github.com/chromedp/chromedp"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/cdp/bridge"
	"github.com/openchrome/openchrome/cdp/socket"
	"github.com/openchrome/openchrome/internal/brands"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/consent"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/guard"
)

// connector gets a tree its browsers, in whichever way their settings say. It keeps what outlives one connection.
type connector struct {
	Options
	desk *consent.Desk
	// tag marks the browsers that this tree launches on other machines.
	tag string
	// footprints has a *cdp.Footprint for each venue.
	footprints sync.Map

	mu     sync.Mutex
	bridge *bridge.Bridge
}

func newConnector(o Options, desk *consent.Desk) *connector {
	return &connector{Options: o, desk: desk, tag: rand.Text()}
}

func (c *connector) connect(ctx context.Context, v actors.Venue) (*cdp.Browser, error) {
	s := v.Settings
	var transport chromedp.Transport
	var err error
	switch s.Connection() {
	case "":
		return c.launch(ctx, v)
	case "device":
		o := c.launchOptions(v)
		o.Binary, o.ProfileDir, o.Args = s.ChromeBinary, s.DeviceProfileDir(), append(siteFlags(&s.Site), guard.DefaultFlags(o.Args)...)
		return c.device(s).Launch(ctx, o)
	case "attach":
		transport, err = attach(ctx, s)
	case "extension":
		transport, err = c.takeExtension(ctx, s)
	case "endpoint":
		transport, err = dialEndpoint(ctx, s)
	case "port":
		if transport, err = c.dialPort(ctx, s); s.AutoLaunch && errors.Is(err, syscall.ECONNREFUSED) {
			return c.launch(ctx, v, fmt.Sprint("--remote-debugging-port=", s.Port))
		}
	}
	if err != nil {
		return nil, err
	}
	traits := cdp.Traits{Headless: !s.Personal(), Elsewhere: s.Endpoint != "" || s.Device != ""}
	if s.Extension {
		traits.LostAs = fault.ExtensionDisconnected
	}
	left, _ := c.footprints.LoadOrStore(v.Name, &cdp.Footprint{})
	return cdp.Borrow(ctx, transport, traits, left.(*cdp.Footprint), c.launchOptions(v))
}

func (c *connector) device(s *config.Settings) cdp.Device {
	return cdp.Device{Host: s.Device, Args: s.SSHArgs, Env: s.Process.Env, Brands: s.Brands(brands.Usual), Tag: c.tag}
}

// openBridge comes before the first call, so that a browser has called in by then, and its popup can say so.
func (c *connector) openBridge(s *config.Settings) (b *bridge.Bridge, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bridge == nil {
		c.bridge, err = bridge.Open(s.Home, s.ExtensionPort, c.desk)
	}
	return c.bridge, err
}

func (c *connector) takeExtension(ctx context.Context, s *config.Settings) (chromedp.Transport, error) {
	b, err := c.openBridge(s)
	if err != nil {
		return nil, err
	}
	return b.Take(ctx)
}

func (c *connector) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bridge != nil {
		c.bridge.Close()
	}
}

// attach connects only to an address that a browser has written in its own data folder. Chrome then asks the person.
func attach(ctx context.Context, s *config.Settings) (chromedp.Transport, error) {
	folders := []string{s.UserDataDir}
	if s.UserDataDir == "" {
		folders = brands.DataFolders(s.Brands(brands.Chromium), runtime.GOOS, s.Process.Getenv)
	}
	for _, folder := range folders {
		address, found := socket.Advertised(folder)
		if !found {
			continue
		}
		transport, err := socket.Dialer{}.Dial(ctx, address)
		if refusal := unconsented(ctx, err); refusal != nil {
			return nil, refusal
		} else if err == nil {
			return transport, nil
		}
	}
	return nil, fault.New(fault.BrowserLost, "no running browser has remote debugging switched on").
		Then("ask the user to open Chrome 144 or later, and to switch it on at chrome://inspect/#remote-debugging")
}

// unconsented is nil unless the person has said no to Chrome's question, or nothing.
func unconsented(ctx context.Context, err error) error {
	if err == nil || ctx.Err() == nil && !errors.Is(err, socket.Refusal(http.StatusForbidden)) {
		return nil
	}
	return fault.New(fault.NeedsPermission, "the user has not allowed the connection in their browser").
		Then("ask them to press Allow when it asks about remote debugging, and try again")
}

func (c *connector) dialPort(ctx context.Context, s *config.Settings) (chromedp.Transport, error) {
	var dialer socket.Dialer
	if s.Device != "" {
		dialer.Via = &http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) {
			return c.device(s).Tunnel(s.Port)
		}}
	}
	transport, err := dialer.Dial(ctx, socket.PortAddress(s.Port))
	if f, said := errors.AsType[*fault.Fault](err); said {
		return nil, f
	} else if refusal := unconsented(ctx, err); err == nil || refusal != nil {
		return transport, refusal
	}
	return nil, fault.New(fault.BrowserLost, "no browser answers on %s: %w", s.Place(), err).
		Then("start one with --remote-debugging-port=%d, or pass --auto-launch", s.Port)
}

func dialEndpoint(ctx context.Context, s *config.Settings) (chromedp.Transport, error) {
	transport, err := socket.Dialer{Header: s.EndpointHeader()}.Dial(ctx, s.Endpoint)
	if err == nil {
		return transport, nil
	}
	f := fault.New(fault.BrowserLost, "%s cannot be reached: %w", s.Place(), err)
	if status, answered := errors.AsType[socket.Refusal](err); answered && status < http.StatusTooManyRequests {
		f = f.Then("correct endpoint or endpoint-header")
	}
	return nil, f
}
