package cdp

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

var baseFlags = []string{
	"--remote-debugging-pipe",
	"--no-first-run",
	"--no-default-browser-check",
	"--disable-search-engine-choice-screen",
	"--hide-crash-restore-bubble",
	// The headless shell has site isolation off unless asked.
	"--site-per-process",

	// The browser connects only to what the user named.
	"--disable-background-networking",
	"--disable-component-update",
	"--disable-domain-reliability",
	"--disable-client-side-phishing-detection",
	"--disable-default-apps",
	"--disable-sync",
	"--disable-breakpad",
	"--metrics-recording-only",
	"--no-pings",
	"--disable-field-trial-config",
	"--disable-component-extensions-with-background-pages",

	// Every tab is being worked on, whichever is in front.
	"--disable-background-timer-throttling",
	"--disable-backgrounding-occluded-windows",
	"--disable-renderer-backgrounding",
	"--disable-ipc-flooding-protection",
	"--disable-hang-monitor",
	// A cached page keeps its process alive and comes back without load events.
	"--disable-back-forward-cache",
}

var disabledFeatures = []string{
	// These call home.
	"AutofillServerCommunication", "OptimizationHints", "MediaRouter", "Translate", "NetworkTimeServiceQuerying",
	// This drops input for the first half second of a page.
	"PaintHolding",
	// A new frame host for each same-site page adds a quarter to its load.
	"RenderDocument",
	// Parts of the browser's own toolbar, which cost a renderer even when headless.
	"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "WebUIReloadButton", "InitialWebUI", "PreloadTopChromeWebUI",
}

func (o LaunchOptions) flags(profile string, sandbox bool) []string {
	flags := append(slices.Clone(baseFlags), "--user-data-dir="+profile)
	if o.App != "" {
		flags = append(flags, "--app="+o.App)
	} else {
		flags = append(flags, "--no-startup-window")
	}
	if o.Width > 0 {
		flags = append(flags, fmt.Sprintf("--window-size=%d,%d", o.Width, o.Height))
	}
	if o.Headless || IsShell(o.Binary) {
		// Without the pointer settings, pages see a device that cannot hover.
		flags = append(flags, "--headless", "--hide-scrollbars", "--mute-audio",
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	if o.ProfileDir == "" {
		// A lasting profile keeps the system's keychain, which encrypts its cookies.
		flags = append(flags, "--password-store=basic", "--use-mock-keychain")
	}
	if o.Ordinary {
		flags = append(flags, "--disable-blink-features=AutomationControlled")
	}
	if !sandbox {
		flags = append(flags, "--no-sandbox")
	}
	// Chrome reads only the last of each of these lists, so the user's join ours.
	features, scriptFlags := slices.Clone(disabledFeatures), []string{keepWrappers}
	for _, arg := range o.Args {
		if list, ok := strings.CutPrefix(arg, "--disable-features="); ok {
			features = append(features, list)
		} else if list, ok := strings.CutPrefix(arg, "--js-flags="); ok {
			scriptFlags = append(scriptFlags, list)
		} else {
			flags = append(flags, arg)
		}
	}
	return append(flags, "--disable-features="+strings.Join(features, ","), "--js-flags="+strings.Join(scriptFlags, " "))
}

// Listing another script world's listeners, such as an extension's, can crash Chromium 156 without this V8 flag.
const keepWrappers = "--no-reclaim-unmodified-wrappers"

// IsShell reports whether the binary is the headless shell.
func IsShell(binary string) bool {
	return slices.Contains(shellNames, strings.TrimSuffix(filepath.Base(binary), ".exe"))
}
