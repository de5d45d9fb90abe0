package tools

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
)

type filmArgs struct {
	registry.InTab
	Action string `json:"action" enum:"start,stop"`
	toFile
}

type passkeyArgs struct {
	Action string `json:"action" enum:"list,clear"`
}

func (a passkeyArgs) Vary(spec *registry.Spec) { spec.ReadOnly = a.Action == "list" }

func filmTools() []*registry.Tool {
	return []*registry.Tool{registry.New(registry.Spec{Name: "record_gif", Description: "Record a tab; stop saves an animated GIF to path."}, recordGIF)}
}

func recordGIF(ctx context.Context, call *registry.Call, a filmArgs) (registry.Result, error) {
	tab, err := call.Tab(ctx, a.TabID)
	if err != nil {
		return registry.Result{}, err
	}
	// Each call on a tab that is being recorded ends with a picture.
	picture := func() error {
		_, err := call.On(ctx, tab, func(context.Context, *page.Page) (registry.Result, error) { return registry.Result{}, nil })
		return err
	}
	film := tab.Film()
	switch {
	case a.Action == "start" && a.Path != "":
		return registry.Result{}, fault.New(fault.InvalidInput, "path goes with action stop")
	case a.Action == "start":
		if err = tab.StartFilm(); err != nil {
			return registry.Result{}, err
		} else if err = picture(); err != nil {
			tab.StopFilm()
		}
		return registry.Result{Data: registry.Fields{"recording": true}}, err
	case film == nil:
		return registry.Result{}, fault.New(fault.InvalidInput, "tab %s is not being recorded", tab.ID()).Then("call record_gif with action start")
	case !strings.EqualFold(filepath.Ext(a.Path), ".gif"):
		return registry.Result{}, fault.New(fault.InvalidInput, "stop needs a path that ends in .gif; the recording goes on")
	}
	if err := a.check(call); err != nil {
		return registry.Result{}, err
	}
	_ = picture() // what was recorded is saved, whatever has become of the page
	gif, frames, err := film.GIF()
	if err == nil && frames == 0 {
		err = fault.New(fault.Timeout, "the browser has drawn no picture of the tab; the recording goes on")
	}
	var path string
	if err == nil {
		path, err = call.Roots.Write(a.Path, gif, a.Overwrite)
	}
	if err == nil {
		tab.StopFilm()
	}
	return registry.Result{Data: registry.Fields{"path": path, "bytes": len(gif), "frames": frames}}, err
}

func passkeyTools() []*registry.Tool {
	return []*registry.Tool{registry.New(registry.Spec{
		Name: "passkeys", Destructive: true, ListedIf: func(s *config.Settings) bool { return s.VirtualAuthenticator },
		Description: "List or clear the passkeys of the virtual authenticator, which answers every prompt.",
	}, func(_ context.Context, call *registry.Call, a passkeyArgs) (registry.Result, error) {
		switch ring := call.Session.Passkeys(); {
		case !call.Settings.VirtualAuthenticator:
			return registry.Result{}, fault.New(fault.Unsupported, "there is no virtual authenticator").Then("ask the user to start the server with --virtual-authenticator")
		case a.Action == "clear":
			return registry.Result{Data: registry.Fields{"clearedCount": ring.Clear()}}, nil
		default:
			return registry.Result{Data: registry.Fields{"passkeys": ring.List()}}, nil
		}
	})}
}
