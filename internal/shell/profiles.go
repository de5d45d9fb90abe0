package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/openchrome/openchrome/cdp"
	"github.com/openchrome/openchrome/internal/app"
	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
)

type listedProfile struct {
	Name     string `json:"name"`
	Browser  string `json:"browser,omitempty"`
	Headless bool   `json:"headless"`
	// Place is its folder or its connection.
	Place   string `json:"place,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// ListProfiles prints those of the data folder.
func ListProfiles(base *config.Settings, asJSON bool) error {
	var listed []listedProfile
	for _, name := range config.Profiles(base.Home) {
		if s, err := base.ForProfile(name); err != nil {
			listed = append(listed, listedProfile{Name: name, Problem: err.Error()})
		} else {
			listed = append(listed, listedProfile{Name: name, Browser: s.Browser, Headless: s.Headless, Place: s.Place()})
		}
	}
	if asJSON {
		_, err := fmt.Printf("%s\n", registry.JSON(listed))
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tBROWSER\tHEADLESS\tPLACE")
	for _, p := range listed {
		fmt.Fprintf(table, "%s\t%s\t%t\t%s\n", p.Name, cmp.Or(p.Browser, "-"), p.Headless, Printable(p.Place+p.Problem))
	}
	return table.Flush()
}

// RemoveProfile forgets a profile. It deletes no folder but one of ours, and that only if it may, as the logins go with it.
func RemoveProfile(base *config.Settings, name string, mayDelete bool, vacate func(*config.Settings) error) error {
	if name = strings.ToLower(name); name == config.DefaultProfile {
		return errors.New("the default profile cannot be removed")
	} else if !slices.Contains(config.Profiles(base.Home), name) {
		return fmt.Errorf("there is no profile %.80q", name)
	}
	own := config.Settings{Home: base.Home, Profile: name}
	binary, _ := app.FindBrowser(base)
	folder := cdp.Reachable(binary, own.ProfileDir())
	if _, err := os.Stat(folder); err == nil {
		if !mayDelete {
			return fmt.Errorf("%s holds the profile's logins; pass --yes to delete it", folder)
		}
		if err := cmp.Or(vacate(&own), cdp.CheckProfile(binary, folder)); err != nil {
			return errors.New(fault.From(err).Message)
		}
		if err := os.RemoveAll(folder); err != nil {
			return err
		}
	}
	if err := os.Remove(config.ProfileFile(base.Home, name)); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	say("Removed the profile %s.", name)
	return nil
}

// Login opens a page of the profile for the person to sign in.
func Login(ctx context.Context, s *config.Settings, address string, vacate func(*config.Settings) error) error {
	switch {
	case s.Personal():
		return errors.New("this is your own browser: sign in there as you always do")
	case s.Connection() != "":
		return fmt.Errorf("the browser is on %s: run `openchrome login` on its machine", s.Place())
	case s.ProfileDir() == "":
		return errors.New("a throwaway profile would not keep the login")
	case !s.Process.HasDisplay():
		return errors.New("there is no display for a window: sign in on a machine that has one, and bring the login here with --storage-state")
	}
	if err := vacate(s); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Sign in, and choose to stay signed in if the site asks. Close the window when you have finished.\n")
	if err := app.OpenPlain(ctx, s, address); err != nil {
		return err
	}
	say("The window has closed. Agents on the profile %s have what you signed in to.", s.ProfileName())
	return nil
}
