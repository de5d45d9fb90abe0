package app

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/cdp/jar"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/files"
	"github.com/openchrome/openchrome/internal/policy"
)

// openJar makes the profile's jar and tells env how to make the others, with the logins that the settings name. stop saves it for the last time.
func (o Options) openJar(env *actors.Env) (shared *jar.Jar, stop func(), err error) {
	s := o.Settings
	shared, stop = jar.NewShared(), func() {}
	var given jar.State
	if s.StorageState != "" {
		text, err := files.ReadText(s.StorageState)
		if err == nil {
			given, err = jar.ParseState(text)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("--storage-state %s: %s", s.StorageState, fault.From(err).Message)
		}
	}
	if s.PersistStorage {
		path := filepath.Join(cmp.Or(s.StorageDir, filepath.Join(s.Home, "storage-state")), "default.json")
		keeper, err := jar.Keep(shared, path, func(trouble string) { o.Log.Warn(trouble) })
		if err != nil {
			return nil, nil, err
		}
		stop = keeper.Stop
	}
	shared.LoadFrom(s.StorageState, given)
	env.OwnJar = func(access *policy.Access) *jar.Jar {
		own := jar.NewIsolated()
		if access.UsesLogins {
			own.LoadFrom(s.StorageState, given)
		}
		return own
	}
	return shared, stop, nil
}

// Logins asks the browser which sites its profile is signed in to.
func (a *App) Logins(ctx context.Context) ([]jar.Login, error) {
	b, err := a.Browser(ctx)
	if err != nil {
		return nil, err
	}
	return a.shared.Logins(ctx, b, a.Settings.RestoreTimeout)
}
