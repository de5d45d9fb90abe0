package actors

import (
	"context"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/cdp/jar"
)

// ExportLogin returns a worker's cookies, and the local storage of the sites that it has used or has open.
func (s *Session) ExportLogin(ctx context.Context, w WorkerInfo) (jar.State, error) {
	defer s.env.activity.begin()()
	b, err := s.loginBrowser(ctx, w)
	if err != nil {
		return jar.State{}, err
	}
	var origins []string
	for _, tab := range w.Tabs {
		origins = append(origins, jar.OriginOf(tab.record.memory.Place().URL))
	}
	return w.record.home.jar.Export(ctx, b, origins, s.env.Settings.RestoreTimeout)
}

// ImportLogin adds a login to a worker's jar, and names the cookies that were not taken.
func (s *Session) ImportLogin(ctx context.Context, w WorkerInfo, state jar.State) ([]string, error) {
	defer s.env.activity.begin()()
	b, err := s.loginBrowser(ctx, w)
	if err != nil {
		return nil, err
	}
	return w.record.home.jar.Import(ctx, b, state, s.env.Settings.RestoreTimeout)
}

func (s *Session) loginBrowser(ctx context.Context, w WorkerInfo) (*cdp.Browser, error) {
	if w.Grants() != nil {
		return nil, errPersonalLogin
	}
	return s.env.browserOf(ctx, w.record.chrome)
}
