package cdp

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/chromedp"
	ps "github.com/shirou/gopsutil/v4/process"

	"github.com/openchrome/openchrome/internal/brands"
)

// Chrome puts a socket 45 bytes below TMPDIR, and a socket's path holds 103.
const longestTempDir = 58

// process is a browser that we started, with all of its children.
type process struct {
	pid    int
	output *tail
	exited chan struct{}
	// state is set once exited is closed.
	state   *os.ProcessState
	killAll func()
}

// browserCommand keeps the browser's temporary files in its scratch folder.
func browserCommand(binary string, args, env []string, files *folders) *exec.Cmd {
	cmd, tempDir := exec.Command(binary, args...), files.scratch
	if len(tempDir) > longestTempDir {
		tempDir = "/tmp"
	}
	cmd.Env = env
	cmd.Env = append(cmd.Environ(), "TMPDIR="+tempDir)
	return cmd
}

// startPiped starts a program that speaks the protocol on the two ends that pass gives it.
func startPiped(cmd *exec.Cmd, pass func(cmd *exec.Cmd, reads, writes *os.File), lastingProfile bool) (*process, chromedp.Transport, error) {
	childReads, weWrite, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = childReads.Close() }()
	weRead, childWrites, err := os.Pipe()
	if err != nil {
		_ = weWrite.Close()
		return nil, nil, err
	}
	defer func() { _ = childWrites.Close() }()
	pipe := chromedp.NewPipeConn(weRead, weWrite)
	pass(cmd, childReads, childWrites)
	p, err := startProcess(cmd, lastingProfile)
	if err != nil {
		_ = pipe.Close()
		return nil, nil, err
	}
	return p, pipe, nil
}

func startProcess(cmd *exec.Cmd, lastingProfile bool) (*process, error) {
	p := &process{output: &tail{}, exited: make(chan struct{})}
	cmd.Stderr = p.output
	cmd.WaitDelay = 100 * time.Millisecond // children hold stderr open
	prepare(cmd, lastingProfile)
	started := make(chan error)
	go func() {
		// The parent-death signal is tied to the thread that started the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		if err == nil {
			p.pid = cmd.Process.Pid
			p.killAll = sync.OnceFunc(contain(cmd.Process))
		}
		started <- err
		if err == nil {
			_ = cmd.Wait()
			// Children go now, while the group's id cannot yet be someone else's.
			p.killAll()
			p.state = cmd.ProcessState
			close(p.exited)
		}
	}()
	return p, <-started
}

func (p *process) kill() {
	p.killAll()
	<-p.exited
}

func isBrowserProcess(pid int) bool {
	p := ps.Process{Pid: int32(pid)}
	name, _ := p.Name()
	status, _ := p.Status()
	if len(status) > 0 && status[0] == ps.Zombie {
		return false
	}
	name = strings.ToLower(name)
	return slices.ContainsFunc(brands.All, func(b brands.Brand) bool { return strings.Contains(name, b.ID) })
}

// tail keeps the end of what the browser printed, to explain a failed start.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	const keep = 1500
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-keep):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.text))
}
