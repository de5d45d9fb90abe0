package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// Clients of one profile share a browser. A setting that neither list names, as a new one, must be the same for them all.
var (
	// ownSettings hold for the one client that gave them, as do those of HTTP.
	ownSettings = strings.Fields(`config log-level tools profile user-data-dir isolated server-mode
		grant auto-fallback cursor virtual-authenticator auto-launch
		download-dir header bypass-cache bypass-service-workers init-script
		call-timeout navigation-timeout action-timeout settle-timeout element-cooldown page-cooldown session-cooldown
		ppid-watch ppid-watch-interval allow-path file-upload-temp-dir secrets-file secret
		rate-limit-rpm max-tabs max-workers max-request-bytes read-only deny-tools audit-log audit-log-file`)
	// adoptedSettings are the browser's, and a client that leaves one unset takes the browser as it is.
	adoptedSettings = strings.Fields(`headless headless-shell browser chrome-binary window-width window-height max-download-mb
		launch-timeout hung-tab-timeout shutdown-timeout unresponsive-timeout frozen-timeout restore-timeout
		heartbeat-interval check-interval session-ttl browser-idle-timeout service-idle-timeout reconnect-delay
		max-reconnect-attempts min-free-memory-mb max-scratch-mb persist-storage storage-dir max-sessions max-tenant-sessions`)
)

// difference is a setting of the browser on which two clients disagree.
type difference struct {
	*pflag.Flag
	running string
	// given is set if the newcomer asked for its value.
	given bool
}

func (s *Settings) differences(running *Settings) (found []difference) {
	http := pflag.NewFlagSet("", pflag.ContinueOnError)
	new(HTTP).declare(http)
	s.flags.VisitAll(func(f *pflag.Flag) {
		own := slices.Contains(ownSettings, f.Name) || http.Lookup(f.Name) != nil
		if own && !slices.Contains(adoptedSettings, f.Name) && (f.Name != "user-data-dir" || !s.Attach) {
			return
		}
		ours, d := f.Value.String(), difference{f, running.flags.Lookup(f.Name).Value.String(), f.Changed}
		if f.Name == "headless" {
			ours, d.running, d.given = strconv.FormatBool(s.Windowless()), strconv.FormatBool(running.Windowless()), f.Changed || s.flags.Changed("server-mode")
		}
		if ours != d.running {
			found = append(found, d)
		}
	})
	return found
}

// SameBrowser reports whether both would launch and run a browser alike.
func (s *Settings) SameBrowser(running *Settings) bool {
	return len(s.differences(running)) == 0 && (s.Windowless() ||
		s.Process.Getenv("DISPLAY") == running.Process.Getenv("DISPLAY") && s.Process.Getenv("WAYLAND_DISPLAY") == running.Process.Getenv("WAYLAND_DISPLAY"))
}

// Join takes on the settings of a running browser, or names those that conflict with it.
func (s *Settings) Join(running *Settings) error {
	var conflicts []string
	for _, d := range s.differences(running) {
		switch {
		case !d.given && slices.Contains(adoptedSettings, d.Name):
			_ = d.Value.Set(d.running)
		case slices.Contains([]string{"proxy", "chrome-arg", "endpoint", "endpoint-header"}, d.Name): // each may hold a password
			conflicts = append(conflicts, "another --"+d.Name)
		case d.running == "" || d.running == "[]" || d.running == "false":
			conflicts = append(conflicts, "no --"+d.Name)
		default:
			conflicts = append(conflicts, fmt.Sprintf("--%s=%s", d.Name, d.running))
		}
	}
	if conflicts != nil {
		return fmt.Errorf("the browser of %s is in use, and was started with %s", s.Place(), strings.Join(conflicts, ", "))
	}
	return nil
}

// Given returns the settings that the command line has set, as flags. Call it before Load.
func (l *Loader) Given() []string { return l.GivenIn(l.Flags) }

// GivenIn is Given for a command that has the settings among its flags.
func (l *Loader) GivenIn(parsed *pflag.FlagSet) (flags []string) {
	parsed.VisitAll(func(f *pflag.Flag) {
		if !f.Changed || l.Flags.Lookup(f.Name) == nil {
			return
		}
		values := []string{f.Value.String()}
		if list, ok := f.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			flags = append(flags, "--"+f.Name+"="+value)
		}
	})
	return flags
}
