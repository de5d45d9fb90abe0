package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/openchrome/openchrome/internal/brands"
	"github.com/openchrome/openchrome/internal/consent"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/web"
)

// Source says which browser to use, and how to reach it. A saved profile remembers one.
type Source struct {
	Browser      string
	ChromeBinary string
	UserDataDir  string
	Headless     bool

	Attach, Extension bool
	ExtensionPort     int
	Port              int
	AutoLaunch        bool
	Endpoint          string
	endpointHeaders   []string
	Device            string
	SSHArgs           []string
}

// DefaultExtensionPort is where the extension looks for us, unless it was unpacked with another.
const DefaultExtensionPort = 9377

func (s *Source) declare(f *pflag.FlagSet) {
	f.StringVar(&s.Browser, "browser", "", "the make of browser: "+brands.IDs())
	f.StringVar(&s.ChromeBinary, "chrome-binary", "", "the browser to launch, in place of the first one found")
	f.StringVar(&s.UserDataDir, "user-data-dir", "", "the lasting profile, in place of profile/ in the data folder; with attach, the running browser's")
	f.BoolVar(&s.Headless, "headless", false, "show no window (implied where there is no display)")
	f.BoolVar(&s.Attach, "attach", false, "use your running browser, once it is switched on at chrome://inspect/#remote-debugging")
	f.BoolVar(&s.Extension, "extension", false, "use your running browser through the OpenChrome extension")
	f.IntVar(&s.ExtensionPort, "extension-port", DefaultExtensionPort, "the loopback port to which the extension connects")
	f.IntVarP(&s.Port, "port", "p", 0, "use the browser that has this debugging port; 0 is none")
	f.BoolVar(&s.AutoLaunch, "auto-launch", false, "with port, launch a browser there if none answers")
	f.StringVar(&s.Endpoint, "endpoint", "", "use the browser at this ws:// or wss:// address")
	f.StringArrayVar(&s.endpointHeaders, "endpoint-header", nil, `a header for the endpoint, as "Name: value"; repeatable`)
	f.StringVar(&s.Device, "device", "", "use a browser on this host, through your ssh")
	f.StringArrayVar(&s.SSHArgs, "ssh-arg", nil, "an extra argument for ssh, such as -p2222; repeatable")
}

// connections are the settings that each name a browser which we do not launch here.
var connections = []string{"attach", "extension", "port", "endpoint", "device"}

// Connection names the setting by which the browser is reached, or is "" for one that is launched on this machine.
func (s *Source) Connection() string {
	for i, chosen := range s.chosen() {
		if chosen {
			return connections[i]
		}
	}
	return ""
}

func (s *Source) chosen() []bool {
	return []bool{s.Attach, s.Extension, s.Port != 0, s.Endpoint != "", s.Device != ""}
}

// Personal is true of a person's own browser, in which each origin needs a grant.
func (s *Source) Personal() bool { return s.Attach || s.Extension || s.Port != 0 }

// Firefox is true if the browser is one.
func (s *Source) Firefox() bool { return brands.IsFirefox(cmp.Or(s.ChromeBinary, s.Browser)) }

// Brands are the makes to look for.
func (s *Source) Brands(otherwise []brands.Brand) []brands.Brand {
	if b, err := brands.Named(s.Browser); err == nil {
		return []brands.Brand{b}
	}
	return otherwise
}

// EndpointHeader is what the endpoint's handshake carries.
func (s *Source) EndpointHeader() http.Header {
	header := http.Header{}
	for _, line := range s.endpointHeaders {
		name, value, _ := strings.Cut(line, ":")
		header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	return header
}

// checkAlone never quotes the endpoint or its headers, which may hold a key.
func (s *Source) checkAlone() error {
	var problems []error
	check := func(holds bool, format string, args ...any) {
		if !holds {
			problems = append(problems, fmt.Errorf(format, args...))
		}
	}
	if s.Browser != "" {
		brand, err := brands.Named(s.Browser)
		s.Browser, problems = brand.ID, append(problems, err)
	}
	var named []string
	for i, chosen := range s.chosen() {
		if chosen {
			named = append(named, connections[i])
		}
	}
	check(len(named) < 2 || slices.Equal(named, []string{"port", "device"}), "%s each name a browser; give one", strings.Join(named, " and "))
	check(s.Port < 1<<16 && s.ExtensionPort < 1<<16, "a port is at most 65535")
	if s.Endpoint = strings.TrimSpace(s.Endpoint); s.Endpoint != "" {
		u, err := url.Parse(s.Endpoint)
		check(err == nil && u.Host != "" && slices.Contains([]string{"ws", "wss", "http", "https"}, u.Scheme),
			"endpoint must be a ws:// or wss:// address, or the http:// one of a debugging port")
	}
	check(s.Endpoint != "" || len(s.endpointHeaders) == 0, "endpoint-header: there is no endpoint to send it to")
	for _, line := range s.endpointHeaders {
		name, value, found := strings.Cut(line, ":")
		check(found && web.CheckHeader(strings.TrimSpace(name), strings.TrimSpace(value)) == nil, `endpoint-header: write it as "Name: value", on one line`)
	}
	check(!strings.HasPrefix(s.Device, "-") && !strings.ContainsAny(s.Device, " \t\n"), "device is %q, and must be a host as ssh takes it, such as me@laptop", s.Device)
	check(!s.Firefox() || s.Connection() == "", "Firefox is launched on this machine, and cannot go with %s", s.Connection())
	return errors.Join(problems...)
}

// checkSource refuses the settings that the browser could not be held to.
func (s *Settings) checkSource() error {
	problems := []error{s.checkAlone()}
	way := s.Connection()
	if s.Firefox() {
		way = "Firefox"
	}
	for _, c := range []struct {
		setting string
		given   bool
	}{
		{"the domain guard", s.Guard.NeedsCheckpoint()},
		{"proxy", s.ProxyServer != ""},
		{"load-extension", len(s.Extensions) > 0},
		{"trust-certificate", len(s.TrustedKeys) > 0 && way != "device"},
		{"storage-state", s.StorageState != "" && s.Personal()},
		{"persist-storage", s.PersistStorage && (s.Personal() || s.Endpoint != "")},
		{"isolated", s.Isolated && s.Personal()},
		{"header", len(s.Headers) > 0 && s.Firefox()},
		{"virtual-authenticator", s.VirtualAuthenticator && s.Firefox()},
	} {
		if c.given && way != "" {
			problems = append(problems, fmt.Errorf("%s needs a Chromium browser that is launched on this machine, and cannot go with %s", c.setting, way))
		}
	}
	if s.Personal() && s.ServesHTTP() && !s.ShareProfile && !s.Desktop {
		problems = append(problems, fmt.Errorf("%s lets HTTP clients use your logins; add share-profile if that is as meant", way))
	}
	return errors.Join(problems...)
}

func (s *Settings) readGrants() error {
	var problems []error
	s.Grants = items(s.Grants)
	for i, text := range s.Grants {
		var err error
		if s.Grants[i], err = consent.ParseOrigin(text); err != nil {
			problems = append(problems, fmt.Errorf("grant: %s; %s", fault.From(err).Message, fault.From(err).Next))
		}
	}
	return errors.Join(problems...)
}
