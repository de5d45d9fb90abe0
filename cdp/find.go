package cdp

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/openchrome/openchrome/internal/brands"
	"github.com/openchrome/openchrome/internal/fault"
)

// Build says which kind of browser binary to look for.
type Build int

// The headless shell starts faster and is smaller, but cannot show a window.
const (
	FullBrowser Build = iota
	PreferShell
	OnlyShell
)

var shellNames = []string{"chrome-headless-shell", "chromium-headless-shell", "headless_shell", "headless-shell"}

// Find returns the binary to launch: named if that is set, or else the first
// one installed. Those in fetched come before the system's of their kind.
func Find(named string, build Build, fetched ...string) (string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fault.New(fault.BrowserLost, "the browser %q cannot be run: %w", named, err).
				Then("point CHROME_PATH or --chrome-binary at a Chrome, Chromium, Edge or Brave binary, or unset them")
		}
		return path, nil
	}
	var candidates []string
	if build != FullBrowser {
		candidates = slices.Concat(ofKind(fetched, true), shellNames)
	}
	if build != OnlyShell {
		candidates = slices.Concat(candidates, ofKind(fetched, false), brands.Programs(brands.Usual, runtime.GOOS, os.Getenv))
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	if build == OnlyShell {
		return "", fault.New(fault.BrowserLost, "no headless shell was found on PATH").
			Then("run `openchrome install-browser --headless-shell`, install it (Debian: apt install chromium-headless-shell), set CHROME_PATH to it, or drop --headless-shell")
	}
	return "", fault.New(fault.BrowserLost, "no Chrome, Chromium, Edge or Brave was found").
		Then("run `openchrome install-browser`, install one (%s), or set CHROME_PATH to its binary", installAdvice(runtime.GOOS))
}

// FindBrand returns the installed program of one make of browser.
func FindBrand(brand brands.Brand) (string, error) {
	for _, candidate := range brands.Programs([]brands.Brand{brand}, runtime.GOOS, os.Getenv) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fault.New(fault.BrowserLost, "%s was not found", brand.Name).Then("install it, or name its program with --chrome-binary")
}

func ofKind(binaries []string, shell bool) []string {
	return slices.DeleteFunc(slices.Clone(binaries), func(binary string) bool { return IsShell(binary) != shell })
}

func installAdvice(goos string) string {
	switch goos {
	case "darwin":
		return "brew install --cask google-chrome"
	case "windows":
		return "winget install Google.Chrome"
	}
	return "Debian: apt install chromium; Ubuntu: snap install chromium; Fedora: dnf install chromium"
}

// snapFolder is where a Snap browser may keep our files, or "" for any other
// browser. A Snap sees neither the host's /tmp nor hidden folders at home.
func snapFolder(binary string) string {
	home, err := os.UserHomeDir()
	if err != nil || !strings.HasPrefix(binary, "/snap/bin/") {
		return ""
	}
	return filepath.Join(home, "snap", filepath.Base(binary), "common", "openchrome")
}
