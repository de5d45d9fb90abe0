package config

import (
	"time"

	"github.com/spf13/pflag"
)

// Settings are read at start and never change afterwards.
type Settings struct {
	// Home is the data folder: OPENCHROME_HOME, or ~/.openchrome.
	Home     string
	Process  Process
	LogLevel string
	Tools    string

	ServerMode    bool
	HeadlessShell bool
	Isolated      bool
	NoSandbox     bool
	Profile       string
	ChromeArgs    []string
	Width, Height int
	Source
	Site

	// Grants are the origins that each session starts with in a person's own browser.
	Grants               []string
	AutoFallback         bool
	Cursor               bool
	VirtualAuthenticator bool

	CallTimeout       time.Duration
	NavigationTimeout time.Duration
	ActionTimeout     time.Duration
	SettleTimeout     time.Duration
	LaunchTimeout     time.Duration
	HungTabTimeout    time.Duration
	ShutdownTimeout   time.Duration

	UnresponsiveTimeout time.Duration
	FrozenTimeout       time.Duration
	RestoreTimeout      time.Duration
	HeartbeatInterval   time.Duration
	CheckInterval       time.Duration
	SessionTTL          time.Duration
	BrowserIdleTimeout  time.Duration
	ServiceIdleTimeout  time.Duration
	RelaunchDelay       time.Duration
	RelaunchTries       int
	MinFreeMemoryMB     int
	MaxScratchMB        int
	WatchParent         bool
	WatchParentInterval time.Duration

	PersistStorage bool
	StorageDir     string
	StorageState   string

	ElementCooldown time.Duration
	PageCooldown    time.Duration
	SessionCooldown time.Duration

	// Roots are folders that tools may read and write, beside the working folder.
	Roots         []string
	UploadTempDir string

	SecretsFile string
	Secrets     []string

	MaxSessions     int
	RateLimit       int
	MaxTabs         int
	MaxWorkers      int
	MaxRequestBytes int

	Guard Guard
	Policy
	HTTP

	// flags are bound to the fields above, and know which were set.
	flags *pflag.FlagSet
}

// declare binds each setting to its flag. The flag's name is also its key in
// the config file and, in capitals behind OPENCHROME_, its variable.
func (s *Settings) declare(f *pflag.FlagSet) {
	s.flags = f
	f.StringVar(&s.LogLevel, "log-level", "warn", "trace, debug, info, warn or error; logs go to stderr")
	f.StringVar(&s.Tools, "tools", "all", "which tools to list: all or core")

	f.BoolVar(&s.ServerMode, "server-mode", false, "headless on a throwaway profile, with the headless shell if there is one")
	f.BoolVar(&s.HeadlessShell, "headless-shell", false, "use Chrome's headless shell")
	f.BoolVar(&s.Isolated, "isolated", false, "use a throwaway profile")
	f.BoolVar(&s.NoSandbox, "no-sandbox", false, "turn off Chrome's sandbox")
	f.StringVar(&s.Profile, "profile", "", "a lasting profile by name, kept under profiles/ in the data folder")
	f.StringArrayVar(&s.ChromeArgs, "chrome-arg", nil, "an extra argument for the browser; repeatable")
	f.IntVar(&s.Width, "window-width", 1280, "window width in pixels")
	f.IntVar(&s.Height, "window-height", 800, "window height in pixels")
	s.Source.declare(f)
	f.StringArrayVar(&s.Grants, "grant", nil, "an origin that agents may use in your own browser without asking; repeatable")
	f.BoolVar(&s.AutoFallback, "auto-fallback", true, "try a block page again without automation markers, and then in a window")
	f.BoolVar(&s.Cursor, "cursor", true, "show where the agent acts, in a window that a person can see")
	f.BoolVar(&s.VirtualAuthenticator, "virtual-authenticator", false, "answer passkey prompts from a store that lasts as long as the session, for testing")
	s.Site.declare(f)

	f.DurationVar(&s.CallTimeout, "call-timeout", 2*time.Minute, "deadline of one tool call, its wait in the tab's queue included")
	f.DurationVar(&s.NavigationTimeout, "navigation-timeout", 30*time.Second, "how long a page may take to load")
	f.DurationVar(&s.ActionTimeout, "action-timeout", 3*time.Second, "how long an element may take to appear and become ready")
	f.DurationVar(&s.SettleTimeout, "settle-timeout", 5*time.Second, "how long a reply waits for what its action started")
	f.DurationVar(&s.LaunchTimeout, "launch-timeout", time.Minute, "how long the browser may take to start")
	f.DurationVar(&s.HungTabTimeout, "hung-tab-timeout", time.Second, "how long a tab may stay silent before navigate stops its script")
	f.DurationVar(&s.ShutdownTimeout, "shutdown-timeout", 5*time.Second, "how long the browser may take to save its profile and exit")

	f.DurationVar(&s.UnresponsiveTimeout, "unresponsive-timeout", 15*time.Second, "how long a call waits on a tab that answers nothing")
	f.DurationVar(&s.FrozenTimeout, "frozen-timeout", 8*time.Second, "how long the browser may stay silent before it is replaced")
	f.DurationVar(&s.RestoreTimeout, "restore-timeout", 10*time.Second, "how long putting back cookies and storage may take")
	f.DurationVar(&s.HeartbeatInterval, "heartbeat-interval", 5*time.Second, "time between heartbeats; a fifth of it while calls are coming")
	f.DurationVar(&s.CheckInterval, "check-interval", 20*time.Second, "time between the watchdog's checks of tabs, memory and disk")
	f.DurationVar(&s.SessionTTL, "session-ttl", 30*time.Minute, "idle time after which a tab is parked, and a session whose client has left ends")
	f.DurationVar(&s.BrowserIdleTimeout, "browser-idle-timeout", 30*time.Minute, "idle time after which a headless browser is closed until the next call")
	f.DurationVar(&s.ServiceIdleTimeout, "service-idle-timeout", 5*time.Minute, "how long the local service keeps a browser open after its last task")
	f.DurationVar(&s.RelaunchDelay, "reconnect-delay", 250*time.Millisecond, "wait after a failed launch; it doubles with each try")
	f.IntVar(&s.RelaunchTries, "max-reconnect-attempts", 5, "launches to try before a call fails with browser_lost")
	f.IntVar(&s.MinFreeMemoryMB, "min-free-memory-mb", 500, "free memory below which idle tabs are parked")
	f.IntVar(&s.MaxScratchMB, "max-scratch-mb", 2048, "size of the browser's temporary files above which its cache is cleared")
	f.BoolVar(&s.WatchParent, "ppid-watch", true, "exit when the process that started the server dies")
	f.DurationVar(&s.WatchParentInterval, "ppid-watch-interval", 2*time.Second, "time between looks at that process")

	f.BoolVar(&s.PersistStorage, "persist-storage", false, "keep cookies and local storage in a file, across restarts")
	f.StringVar(&s.StorageDir, "storage-dir", "", "that file's folder, in place of storage-state/ in the data folder")
	f.StringVar(&s.StorageState, "storage-state", "", "a Playwright storageState file to start signed in from")

	f.DurationVar(&s.ElementCooldown, "element-cooldown", 2*time.Minute, "pause on an element after 3 failures in a row")
	f.DurationVar(&s.PageCooldown, "page-cooldown", time.Minute, "pause on a page after failures on 5 elements")
	f.DurationVar(&s.SessionCooldown, "session-cooldown", 5*time.Minute, "pause on a session's actions after 10 failures in 5 minutes")

	f.StringArrayVar(&s.Roots, "allow-path", nil, "a folder that tools may read and write, beside the working folder; repeatable")
	f.StringVar(&s.UploadTempDir, "file-upload-temp-dir", "", "an allowed folder, in place of openchrome-uploads in the temporary folder")

	f.StringVar(&s.SecretsFile, "secrets-file", "", "the named secrets, in place of secrets.toml in the data folder")
	f.StringArrayVar(&s.Secrets, "secret", nil, "VARIABLE=ORIGIN: a secret from the environment, for fields of that origin; repeatable")

	f.IntVar(&s.MaxSessions, "max-sessions", 100, "sessions at once")
	f.IntVar(&s.RateLimit, "rate-limit-rpm", 6000, "calls a minute for one session; 0 is no limit")
	f.IntVar(&s.MaxTabs, "max-tabs", 100, "live tabs in one session")
	f.IntVar(&s.MaxWorkers, "max-workers", 10000, "workers in one run")
	f.IntVar(&s.MaxRequestBytes, "max-request-bytes", 10<<20, "size of one request")

	s.Guard.declare(f)
	s.Policy.declare(f)
	s.HTTP.declare(f)
}

// Default returns the settings that apply when nothing is set.
func Default() *Settings {
	s := &Settings{}
	s.declare(pflag.NewFlagSet("", pflag.ContinueOnError))
	return s
}
