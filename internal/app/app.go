// Package app wires the settings, the supervision tree and the registry into a
// running product. Commands and in-process tests both start here.
package app

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/hashicorp/go-hclog"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/cdp/jar"
	"github.com/openchrome/openchrome/internal/browsers"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/store"
	"github.com/openchrome/openchrome/supervisors"
	"github.com/openchrome/openchrome/workflows"
)

// Options are what differs between one start and another.
type Options struct {
	Settings *config.Settings
	Log      hclog.Logger
	Tools    []*registry.Tool
	// Intercept stands between the server and each browser, for fault injection.
	Intercept func(chromedp.Transport) chromedp.Transport
	// AwaitProfileUntil gives the browser of a process that was killed time to save its profile and let go of it.
	AwaitProfileUntil time.Time
}

// App is a running tree and the tools that use it.
type App struct {
	*supervisors.Tree
	Registry *registry.Registry
	// Settings are the tree's, or a guest's own.
	Settings *config.Settings

	connector *connector
	shared    *jar.Jar
	saveLogin func()
	// tenants has the names of those that have connected.
	tenants *sync.Map
	// watchers has the Watcher of each guest that has one.
	watchers *sync.Map
}

// Stop ends the browser and the tree, and saves the login.
func (a *App) Stop() {
	a.StopBrowser()
	a.CloseStore()
}

// StopBrowser is the first half of Stop.
func (a *App) StopBrowser() {
	a.copyStorage()
	a.Tree.Stop()
	a.connector.close()
	a.saveLogin()
}

// CloseStore is the second half. It forgets the finished runs of the whole process, so it is for the last tree to call.
func (a *App) CloseStore() {
	a.tenants.Store(store.DefaultTenant, true)
	for tenant := range a.tenants.Range {
		if err := workflows.ForgetFinished(context.Background(), a.Registry.Store.For(tenant.(string))); err != nil {
			a.Log.Warn("finished runs stay in the store", "error", err)
		}
	}
	a.Registry.Store.Close()
}

// Start spawns the tree, and begins to launch the browser without waiting for it.
func Start(o Options) (*App, error) {
	s := o.Settings
	tools, err := NewRegistry(o)
	if err != nil {
		return nil, err
	}
	tools.Store = store.New(s.Home, func(trouble string) { o.Log.Warn(trouble) })
	env := &actors.Env{Settings: s, Log: o.Log, RunJob: workflows.JobRunner(tools)}
	connector := newConnector(o, &env.Desk)
	env.Launch = connector.connect
	shared, saveLogin, err := o.openJar(env)
	if err != nil {
		return nil, err
	}
	a := &App{Tree: supervisors.Start(env, shared, workflows.NewRun), Registry: tools, Settings: s, connector: connector, shared: shared, saveLogin: saveLogin, tenants: &sync.Map{}, watchers: &sync.Map{}}
	// A browser that is somebody else's is not disturbed, or paid for, until a call needs it.
	if s.Extension {
		_, _ = connector.openBridge(s) // the first call tries again, and says what is wrong
	} else if !s.Personal() && s.Endpoint == "" {
		a.WarmUp(context.Background())
	}
	return a, nil
}

func (o Options) launchOptions(v actors.Venue) cdp.LaunchOptions {
	s := v.Settings
	return cdp.LaunchOptions{
		Headless: s.LaunchesHeadless(), Ordinary: v.Ordinary, ProfileDir: s.ProfileDir(), Env: s.Process.Env, NoSandbox: s.NoSandbox,
		Width: s.Width, Height: s.Height, Args: s.ChromeArgs, Log: o.Log, Intercept: o.Intercept,
	}
}

func (o Options) launch(ctx context.Context, v actors.Venue, flags ...string) (*cdp.Browser, error) {
	launch := o.launchOptions(v)
	launch.Args = append(flags, launch.Args...)
	var err error
	if launch.Binary, err = FindBrowser(v.Settings); err == nil && cdp.IsShell(launch.Binary) && v.Name != "" {
		// The shell has no window and no lasting login, and any site can tell what it is.
		launch.Binary, err = cdp.Find("", cdp.FullBrowser, browsers.In(v.Settings.Home).Binaries()...)
	}
	if err != nil {
		return nil, err
	}
	go cdp.SweepScratch(launch.Binary)
	for {
		b, err := launchForSite(ctx, launch, v.Settings)
		if !errors.Is(err, cdp.ErrProfileInUse) || ctx.Err() != nil || time.Now().After(o.AwaitProfileUntil) {
			return b, err
		}
		time.Sleep(20 * time.Millisecond)
	}
}
