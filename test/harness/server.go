package harness

import (
	"bytes"
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// Server is one `openchrome serve` and the client that is connected to it.
type Server struct {
	*Place
	Browser Browser
	MCP     *client.Client
	Process *exec.Cmd

	stdin  io.WriteCloser
	stdout io.Reader
	// daemon is set when closing its input does not stop the server.
	daemon   bool
	log      *Buffer
	exited   chan struct{}
	sessions atomic.Int64
}

// Start runs `serve --server-mode` with flags, until the test ends.
func Start(t testing.TB, browser Browser, flags ...string) *Server {
	t.Helper()
	s := NewPlace(t, browser).Serve(t, append([]string{"--server-mode"}, flags...)...)
	s.Browser = browser
	return s
}

// EachBrowser runs test as a subtest on each build, with a server of its own.
func EachBrowser(t *testing.T, test func(*testing.T, *Server), flags ...string) {
	builds := []Browser{Shell, Chromium}
	if os.Getenv("OPENCHROME_TEST_ONE_BUILD") != "" {
		// The name chooses, so that each build has about half of the tests, and always the same half.
		builds = builds[crc32.ChecksumIEEE([]byte(t.Name()))%2:][:1]
	}
	for _, browser := range builds {
		t.Run(string(browser), func(t *testing.T) { test(t, Start(t, browser, flags...)) })
	}
}

// Serve runs `serve` in this place, until the test ends.
func (p *Place) Serve(t testing.TB, flags ...string) *Server {
	t.Helper()
	s := p.launch(t, flags...)
	s.MCP = initialized(t, transport.NewIO(s.stdout, s.stdin, nil), p.ClientOptions...)
	return s
}

func (p *Place) launch(t testing.TB, flags ...string) *Server {
	t.Helper()
	if slices.Contains(flags, "--chrome-arg") {
		flags = append(flags, "--chrome-arg", LoopbackOnly) // a flag replaces the variable
	}
	s := &Server{Place: p, Process: p.Command(t, append([]string{"serve"}, flags...)...), log: &Buffer{}, exited: make(chan struct{})}
	s.Process.Stderr = s.log
	stdin, err := s.Process.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	stdout, writer := io.Pipe()
	s.stdin, s.Process.Stdout = stdin, writer
	if err := s.Process.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = s.Process.Wait()
		_ = writer.Close()
		close(s.exited)
	}()
	t.Cleanup(func() {
		s.Stop(t)
		if log := s.Log(); strings.Contains(log, "DATA RACE") || strings.Contains(log, "panic") {
			t.Errorf("the server logged:\n%s", log)
		} else if t.Failed() && log != "" {
			t.Logf("the server logged:\n%s", log)
		}
	})
	s.stdout = stdout
	return s
}

func initialized(t testing.TB, over transport.Interface, options ...client.ClientOption) *client.Client {
	t.Helper()
	c := client.NewClient(over, options...)
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	err := c.Start(context.Background())
	if err == nil {
		_, err = c.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: "harness", Version: "1"}}})
	}
	if err != nil {
		t.Fatalf("initialising: %v", err)
	}
	return c
}

// Stop closes the server's input, as a client that quits does, and waits for it to exit.
func (s *Server) Stop(t testing.TB) {
	t.Helper()
	if _ = s.stdin.Close(); s.daemon {
		_ = s.Process.Process.Signal(syscall.SIGTERM)
	}
	select {
	case <-s.exited:
	case <-time.After(Patience):
		_ = s.Process.Process.Kill()
		t.Error("the server did not exit when its input closed")
	}
}

// Exited is closed when the server's process has ended.
func (s *Server) Exited() <-chan struct{} { return s.exited }

// Log is what the server has written to stderr.
func (s *Server) Log() string { return s.log.String() }

// Agent returns a caller with a session of its own, so that tests which share a
// server share no tabs or breakers. They do share the default worker's cookies.
func (s *Server) Agent(t testing.TB) *Agent {
	a := &Agent{t: t, mcp: s.MCP, session: fmt.Sprint("agent", s.sessions.Add(1))}
	t.Cleanup(func() { _, _ = a.call(context.Background(), "oc_stop", Args{"keepChrome": true}) })
	return a
}

// Buffer is a bytes.Buffer that one goroutine may write while another reads.
type Buffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *Buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
