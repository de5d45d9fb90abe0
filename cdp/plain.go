package cdp

import (
	"cmp"
	"context"
	"os"
	"syscall"

	"github.com/openchrome/openchrome/internal/brands"
	"github.com/openchrome/openchrome/internal/fault"
)

// OpenPlain shows a page in a lasting profile as a person's own browser would, with no debugging connection and no
// switch that a site could take for automation. It returns when they have closed it, or ctx has ended and it has saved the profile.
func OpenPlain(ctx context.Context, o LaunchOptions, address string) error {
	files, err := o.openFolders(o.ProfileDir)
	if err != nil {
		return err
	}
	defer files.release()
	args := []string{"--new-instance", "--profile", files.profile}
	if !brands.IsFirefox(o.Binary) {
		args = append([]string{"--user-data-dir=" + files.profile, "--no-first-run", "--no-default-browser-check", "--disable-background-networking"}, o.Args...)
		if o.NoSandbox || os.Geteuid() == 0 {
			args = append(args, "--no-sandbox")
		}
	}
	proc, err := startProcess(browserCommand(o.Binary, append(args, address), o.Env, files), true)
	if err != nil {
		return fault.New(fault.BrowserLost, "cannot start %s: %w", o.Binary, err)
	}
	select {
	case <-proc.exited:
	case <-ctx.Done():
		proc.interrupt()
		<-proc.exited
		return nil
	}
	if proc.state.Success() {
		return nil
	}
	return cmp.Or(knownCause(proc.output.String(), true), failedStart(ctx, o.Binary, proc))
}

// interrupt asks the process to end in good order, where the system has a way to.
func (p *process) interrupt() {
	if found, err := os.FindProcess(p.pid); err != nil || found.Signal(syscall.SIGINT) != nil {
		p.killAll()
	}
}
