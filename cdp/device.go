package cdp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/openchrome/openchrome/internal/brands"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/files"
)

// Device is another machine, reached by the user's own ssh with their config, keys and known hosts.
type Device struct {
	Host string
	Args []string
	Env  []string
	// Brands are the makes of browser to look for there.
	Brands []brands.Brand
	// Tag tells the browsers that we launched there from anybody else's.
	Tag string
}

// ssh takes the first value of an option, so the user's arguments come before ours. Nobody could answer a prompt.
func (d Device) ssh(options []string, command ...string) *exec.Cmd {
	ours := []string{"-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=15", "-o", "ServerAliveInterval=5", "-o", "ServerAliveCountMax=3"}
	cmd := exec.Command("ssh", slices.Concat(d.Args, ours, options, []string{"--", d.Host}, command)...)
	cmd.Env = d.Env
	return cmd
}

// deviceScript runs in any POSIX shell. Its arguments are the tag, the profile, the programs to try, "--" and the browser's flags.
// The browser's pipe is the connection itself, so it opens no port, and exits when the connection ends. One that has not
// heard of that yet, as after a change of network, still holds the profile, and is ended by the pid that it noted.
const deviceScript = `tag=$1 profile=$2; shift 2
while [ "$1" != -- ]; do [ -n "$found" ] || found=$(command -v "$1"); shift; done; shift
[ -n "$found" ] || { echo "no browser is installed there" >&2; exit 127; }
[ "$(id -u)" = 0 ] && set -- "$@" --no-sandbox
if [ -z "$profile" ]; then
profile=$(mktemp -d) || exit; trap : HUP
"$found" --user-data-dir="$profile" "$@" 3<&0 4>&1 </dev/null >&2; rm -rf "$profile"; exit
fi
umask 077; mkdir -p "$profile" && cd "$profile" || exit
holder=$(readlink SingletonLock); holder=${holder##*-}
if [ "$tag $holder" = "$(cat openchrome.device 2>/dev/null)" ]; then
kill -INT "$holder" 2>/dev/null && for second in 1 2 3 4 5; do [ -h SingletonLock ] && sleep 1; done
elif kill -0 "$holder" 2>/dev/null; then echo "the profile $PWD is in use by another browser there" >&2; exit 126
fi
echo "$tag $$" >openchrome.device
exec "$found" --user-data-dir="$PWD" "$@" 3<&0 4>&1 </dev/null >&2`

// Launch starts a headless browser there. Binary, if set, and ProfileDir are that machine's paths.
func (d Device) Launch(ctx context.Context, o LaunchOptions) (*Browser, error) {
	programs := []string{o.Binary}
	if o.Binary == "" {
		nothing := func(string) string { return "" }
		programs = slices.Concat(brands.Programs(d.Brands, "linux", nothing), brands.Programs(d.Brands, "darwin", nothing))
	}
	o.Headless = true
	flags := slices.DeleteFunc(o.flags("", !o.NoSandbox), func(flag string) bool { return strings.HasPrefix(flag, "--user-data-dir=") })
	words := slices.Concat([]string{"sh", "-c", deviceScript, "sh", d.Tag, o.ProfileDir}, programs, []string{"--"}, flags)
	for i, word := range words {
		words[i] = files.Quoted(word)
	}
	onStandardStreams := func(cmd *exec.Cmd, reads, writes *os.File) { cmd.Stdin, cmd.Stdout = reads, writes }
	proc, transport, err := startPiped(d.ssh(nil, strings.Join(words, " ")), onStandardStreams, false)
	if err != nil {
		return nil, errNoSSH(err)
	}
	b := o.browser(transport, Traits{Headless: true, Elsewhere: true}, proc, &folders{lasting: o.ProfileDir != ""})
	if err := b.greet(ctx, o); err != nil {
		select {
		case <-proc.exited: // for its last words
		case <-ctx.Done():
		}
		b.Kill()
		return nil, d.failure(ctx, proc)
	}
	return b, nil
}

// failure says what to do only where trying again would not help.
func (d Device) failure(ctx context.Context, proc *process) error {
	said, f := proc.output.String(), fault.From(failedStart(ctx, "ssh to "+d.Host, proc))
	switch code := proc.state.ExitCode(); {
	case strings.Contains(said, "Permission denied") || strings.Contains(said, "Host key verification failed"):
		return f.Then("see that `ssh %s` works with no prompt, by a key or an agent", d.Host)
	case code == 127:
		return f.Then("install Chrome or Chromium there, or name its path there with --chrome-binary")
	case code == 126:
		return f.Then("close that one, or pass --profile NAME or --isolated")
	}
	return f
}

// Tunnel is a connection to a loopback port of the device.
func (d Device) Tunnel(port int) (net.Conn, error) {
	ours, theirs := net.Pipe()
	cmd := d.ssh([]string{"-W", fmt.Sprint("127.0.0.1:", port)})
	// Waiting for the process would wait for its input to be copied, if that were not ours to do.
	input, err := cmd.StdinPipe()
	cmd.Stdout = theirs
	var proc *process
	if err == nil {
		proc, err = startProcess(cmd, false)
	}
	if err != nil {
		return nil, errNoSSH(err)
	}
	go func() {
		_, _ = io.Copy(input, theirs)
		proc.kill()
	}()
	go func() {
		<-proc.exited
		_ = theirs.Close()
	}()
	return tunnel{ours, d, proc}, nil
}

type tunnel struct {
	net.Conn
	device  Device
	process *process
}

// Read gives ssh's own account of a connection that it could not make or keep.
func (t tunnel) Read(p []byte) (int, error) {
	n, err := t.Conn.Read(p)
	if errors.Is(err, io.EOF) && !t.process.state.Success() {
		err = t.device.failure(context.Background(), t.process)
	}
	return n, err
}

func errNoSSH(cause error) error {
	return fault.New(fault.BrowserLost, "cannot start ssh: %w", cause).Then("install OpenSSH's client")
}
