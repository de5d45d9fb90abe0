package app

import (
	"context"
	"slices"

	"github.com/openchrome/openchrome/actors"
	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/browsers"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/fault"
)

// FindBrowser returns the binary that these settings launch.
func FindBrowser(s *config.Settings) (string, error) {
	if s.Browser != "" && s.ChromeBinary == "" {
		return cdp.FindBrand(s.Brands(nil)[0])
	}
	build := cdp.FullBrowser
	if s.HeadlessShell {
		build = cdp.OnlyShell
	} else if s.ServerMode && s.NeedsFullBrowser() == "" {
		build = cdp.PreferShell
	}
	return cdp.Find(s.ChromeBinary, build, browsers.In(s.Home).Binaries()...)
}

// TrialLaunch starts the browser as a server with these settings would, but on a throwaway profile.
func TrialLaunch(ctx context.Context, s config.Settings) (*cdp.Browser, error) {
	s.Isolated, s.UserDataDir, s.Profile = true, "", ""
	return Options{}.launch(ctx, actors.Venue{Settings: &s})
}

// OpenPlain shows a page in the settings' lasting profile, in a browser that nothing drives, until the person closes it.
func OpenPlain(ctx context.Context, s *config.Settings, address string) error {
	o := Options{}.launchOptions(actors.Venue{Settings: s})
	var err error
	if o.Binary, err = FindBrowser(s); err != nil {
		return err
	} else if cdp.IsShell(o.Binary) {
		return fault.New(fault.Unsupported, "%s is the headless shell, which has no window", o.Binary).Then("name a full browser with --chrome-binary")
	}
	o.Args = slices.Concat(siteFlags(&s.Site), proxyFlags(&s.Site), o.Args)
	return cdp.OpenPlain(ctx, o, address)
}
