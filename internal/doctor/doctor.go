package doctor

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"runtime"
	"strconv"

	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/files"
)

// Status is the outcome of a check.
type Status string

// A server works in spite of a warning, and not in spite of a failure.
const (
	OK     Status = "ok"
	Warn   Status = "warn"
	Failed Status = "fail"
)

// Finding is the outcome of one check.
type Finding struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Report takes each finding as it is made.
type Report func(Finding)

func (r Report) ok(check, format string, args ...any) {
	r(Finding{check, OK, fmt.Sprintf(format, args...), ""})
}

// failed gives fix unless the error has advice of its own.
func (r Report) failed(check string, err error, fix string) {
	f := fault.From(err)
	r(Finding{check, Failed, f.Message, cmp.Or(f.Next, fix)})
}

// Examine runs every check, on the settings that loader gives.
func Examine(ctx context.Context, version string, loader *config.Loader, report Report) {
	report.ok("openchrome", "%s, %s/%s", version, runtime.GOOS, runtime.GOARCH)
	flags := loader.Given()
	s, err := loader.Load()
	if err != nil {
		report.failed("settings", err, "correct that, and run doctor again for the other checks")
		return
	}
	dataFolder(files.Absolute(s.Home), report)
	if s.Connection() == "" {
		Browser(ctx, *s, report)
		profile(ctx, s, flags, report)
	} else {
		connection(ctx, s, flags, report)
	}
	port(s.HTTPHost, s.HTTPPort, "http", s.ServesHTTP(), report)
	if s.HealthEndpoint {
		port(s.HealthBind, s.HealthPort, "health", true, report)
	}
	clients(report)
}

func dataFolder(path string, report Report) {
	const check = "data folder"
	var trial string
	err := os.MkdirAll(path, 0o700)
	if err == nil {
		trial, err = os.MkdirTemp(path, ".doctor")
	}
	if err != nil {
		report.failed(check, err, "make it a folder that you can write to, or set OPENCHROME_HOME to one")
		return
	}
	_ = os.Remove(trial)
	if info, err := os.Stat(path); err == nil && runtime.GOOS != "windows" && info.Mode()&0o077 != 0 {
		report(Finding{check, Warn, path + " holds your logins, and other users can look in it", "chmod 700 " + files.Quoted(path)})
		return
	}
	report.ok(check, "%s", path)
}

func port(host string, number int, flag string, needed bool, report Report) {
	check, address := flag+" port", net.JoinHostPort(host, strconv.Itoa(number))
	listener, err := net.Listen("tcp", address)
	if err == nil {
		_ = listener.Close()
		report.ok(check, "%s is free", address)
		return
	}
	finding := Finding{check, Failed, err.Error(), fmt.Sprintf("unless that is your OpenChrome, end the program that has it, or choose another --%s-port", flag)}
	if !needed {
		finding.Status, finding.Detail = Warn, finding.Detail+"; only `serve --http` needs it"
	}
	report(finding)
}
