package cdp

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/openchrome/openchrome/internal/brands"
)

func TestFindOnPath(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems keep browsers at fixed places")
	}
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	if _, err := Find("", OnlyShell); err == nil || !strings.Contains(err.Error(), "apt install") {
		t.Errorf("with no browser: %v", err)
	}
	for _, name := range []string{"google-chrome-stable", "brave-browser", "chromium-headless-shell"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		named string
		build Build
		want  string
	}{{"", FullBrowser, "google-chrome-stable"}, {"", PreferShell, "chromium-headless-shell"}, {"brave-browser", PreferShell, "brave-browser"}} {
		if got, err := Find(c.named, c.build); got != filepath.Join(dir, c.want) {
			t.Errorf("%+v gave %s, %v", c, got, err)
		}
	}
}

func TestInstallPlaces(t *testing.T) {
	getenv := func(name string) string {
		return map[string]string{"HOME": "/home", "ProgramFiles(x86)": `C:\x86`}[name]
	}
	for goos, want := range map[string]string{
		"darwin":  filepath.FromSlash("/home/Applications/Brave Browser.app/Contents/MacOS/Brave Browser"),
		"windows": `C:\x86\Microsoft\Edge\Application\msedge.exe`,
		"linux":   "/snap/bin/chromium",
	} {
		if places := brands.Programs(brands.Usual, goos, getenv); !slices.Contains(places, want) {
			t.Errorf("%s lacks %s: %v", goos, want, places)
		}
	}
}

func TestFlags(t *testing.T) {
	flags := LaunchOptions{Binary: "chromium", ProfileDir: "kept", Args: []string{"--disable-features=Mine", "--lang=ko"}}.flags("kept", true)
	line := strings.Join(flags, " ")
	if strings.Count(line, "--disable-features=") != 1 || !strings.Contains(line, ",Mine") || !slices.Contains(flags, "--lang=ko") ||
		!slices.Contains(flags, "--site-per-process") || strings.Contains(line, "sandbox") || strings.Contains(line, "headless") || strings.Contains(line, "keychain") {
		t.Error(line)
	}
}
