package cdp

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/openchrome/openchrome/cdp/bidi"
	"github.com/openchrome/openchrome/cdp/socket"
	"github.com/openchrome/openchrome/internal/fault"
)

//go:embed firefox.prefs
var firefoxPreferences []byte

func launchFirefox(ctx context.Context, o LaunchOptions) (*Browser, error) {
	files, err := o.openFolders(o.ProfileDir)
	if err != nil {
		return nil, err
	}
	notice := filepath.Join(files.profile, "WebDriverBiDiServer.json")
	_ = os.Remove(notice)
	args := []string{"--new-instance", "--profile", files.profile, "--remote-debugging-port", "0"}
	if o.Headless {
		args = append(args, "--headless")
	}
	if o.Width > 0 {
		args = append(args, "--width", strconv.Itoa(o.Width), "--height", strconv.Itoa(o.Height))
	}
	var proc *process
	if err = addPreferences(files.profile); err == nil {
		// It has no pipe whose end would tell it that we were killed, so it is tied to us as a throwaway browser is.
		proc, err = startProcess(browserCommand(o.Binary, slices.Concat(args, []string{"about:blank"}), o.Env, files), false)
	}
	if err != nil {
		files.release()
		return nil, fault.New(fault.BrowserLost, "cannot start %s: %w", o.Binary, err)
	}
	transport, err := connectToFirefox(ctx, notice, proc, o)
	if err != nil {
		proc.kill()
		files.release()
		return nil, fault.New(fault.BrowserLost, "%s (%w)", fault.From(failedStart(ctx, o.Binary, proc)).Message, err)
	}
	b := o.browser(transport, Traits{Headless: o.Headless, Firefox: true}, proc, files)
	b.Sandboxed = true
	if err := b.watchPages(ctx); err != nil {
		b.Kill()
		return nil, err
	}
	return b, nil
}

// addPreferences keeps those that a person has put in the profile's file.
func addPreferences(profile string) error {
	path := filepath.Join(profile, "user.js")
	text, _ := os.ReadFile(path)
	for line := range bytes.Lines(firefoxPreferences) {
		if bytes.HasPrefix(line, []byte("user_pref")) && !bytes.Contains(text, line) {
			text = slices.Concat(line, text) // a later line wins
		}
	}
	return os.WriteFile(path, text, 0o600)
}

func connectToFirefox(ctx context.Context, notice string, proc *process, o LaunchOptions) (*bidi.Transport, error) {
	var listening struct {
		Port int `json:"ws_port"`
	}
	for {
		if text, err := os.ReadFile(notice); err == nil && json.Unmarshal(text, &listening) == nil {
			break
		}
		select {
		case <-proc.exited:
			return nil, errors.New("it opened no port")
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(10 * time.Millisecond):
		}
	}
	wire, err := socket.Dialer{}.Dial(ctx, fmt.Sprintf("ws://127.0.0.1:%d/session", listening.Port))
	if err != nil {
		return nil, err
	}
	return bidi.Open(ctx, wire, bidi.Options{AnyCertificate: slices.Contains(o.Args, "--ignore-certificate-errors")})
}
