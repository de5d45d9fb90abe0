// Package brands knows where each make of browser installs its program and keeps a person's own profile.
package brands

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
)

// Brand is a make of browser.
type Brand struct {
	ID, Name string
	// unix are the names of its program, windows its path below an installation folder, and app its macOS bundle.
	unix, windows, app string
	// These are below each system's folder for application data.
	unixData, windowsData, appData string
}

// Firefox is the one that does not speak Chrome's protocol.
const Firefox = "firefox"

// All are in the order in which they are looked for.
var All = []Brand{
	{"chrome", "Chrome", "google-chrome-stable google-chrome /opt/google/chrome/chrome", `Google\Chrome\Application\chrome.exe`, "Google Chrome",
		"google-chrome", `Google\Chrome\User Data`, "Google/Chrome"},
	{"chromium", "Chromium", "chromium /snap/bin/chromium chromium-browser", `Chromium\Application\chrome.exe`, "Chromium",
		"chromium", `Chromium\User Data`, "Chromium"},
	{"edge", "Edge", "microsoft-edge-stable microsoft-edge", `Microsoft\Edge\Application\msedge.exe`, "Microsoft Edge",
		"microsoft-edge", `Microsoft\Edge\User Data`, "Microsoft Edge"},
	{"brave", "Brave", "brave-browser brave /snap/bin/brave", `BraveSoftware\Brave-Browser\Application\brave.exe`, "Brave Browser",
		"BraveSoftware/Brave-Browser", `BraveSoftware\Brave-Browser\User Data`, "BraveSoftware/Brave-Browser"},
	{"vivaldi", "Vivaldi", "vivaldi-stable vivaldi", `Vivaldi\Application\vivaldi.exe`, "Vivaldi",
		"vivaldi", `Vivaldi\User Data`, "Vivaldi"},
	{"opera", "Opera", "opera", `Programs\Opera\opera.exe`, "Opera",
		"opera", `..\Roaming\Opera Software\Opera Stable`, "com.operasoftware.Opera"},
	{"comet", "Comet", "comet", `Perplexity\Comet\Application\comet.exe`, "Comet",
		"comet", `Perplexity\Comet\User Data`, "Comet"},
	{ID: Firefox, Name: "Firefox", unix: "firefox firefox-esr", windows: `Mozilla Firefox\firefox.exe`, app: "Firefox"},
}

// Usual are those that are launched when none is named.
var Usual = All[:4]

// Chromium are those that speak Chrome's protocol.
var Chromium = All[:len(All)-1]

// IDs lists them for a person.
func IDs() string {
	ids := make([]string, len(All))
	for i, b := range All {
		ids[i] = b.ID
	}
	return strings.Join(ids, ", ")
}

// Named finds a brand by its id or the name of its application, in any case.
func Named(name string) (Brand, error) {
	name = strings.TrimSpace(name)
	for _, b := range All {
		if strings.EqualFold(name, b.ID) || strings.EqualFold(name, b.app) {
			return b, nil
		}
	}
	if strings.EqualFold(name, "arc") {
		return Brand{}, fmt.Errorf("the browser Arc is not supported; choose from %s", IDs())
	}
	return Brand{}, fmt.Errorf("browser is %q, and must be one of %s; a path belongs in chrome-binary", name, IDs())
}

// IsFirefox tells by a program's name.
func IsFirefox(binary string) bool {
	return strings.HasPrefix(strings.ToLower(filepath.Base(binary)), Firefox)
}

// Programs are the names and paths under which the brands may be installed on a system.
func Programs(among []Brand, goos string, getenv func(string) string) (places []string) {
	for _, b := range among {
		switch goos {
		case "darwin":
			program := b.app
			if b.ID == Firefox {
				program = Firefox
			}
			for _, root := range []string{"/", getenv("HOME")} {
				places = append(places, filepath.Join(root, "Applications", b.app+".app", "Contents", "MacOS", program))
			}
		case "windows":
			for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				if root := getenv(variable); root != "" {
					places = append(places, root+`\`+b.windows)
				}
			}
		default:
			places = append(places, strings.Fields(b.unix)...)
		}
	}
	return places
}

// DataFolders are where the brands keep a person's own profiles.
func DataFolders(among []Brand, goos string, getenv func(string) string) (folders []string) {
	for _, b := range among {
		switch goos {
		case "darwin":
			folders = append(folders, filepath.Join(getenv("HOME"), "Library", "Application Support", b.appData))
		case "windows":
			folders = append(folders, filepath.Join(getenv("LocalAppData"), b.windowsData))
		default:
			folders = append(folders, filepath.Join(cmp.Or(getenv("XDG_CONFIG_HOME"), filepath.Join(getenv("HOME"), ".config")), b.unixData))
			if b.ID == "chromium" {
				folders = append(folders, filepath.Join(getenv("HOME"), "snap", "chromium", "common", "chromium"))
			}
		}
	}
	return folders
}
