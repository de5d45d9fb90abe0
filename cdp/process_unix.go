//go:build unix

package cdp

import (
	"os"
	"os/exec"
	"syscall"
)

// passPipe hands over the pipe as descriptors 3 and 4.
func passPipe(cmd *exec.Cmd, reads, writes *os.File) { cmd.ExtraFiles = []*os.File{reads, writes} }

// prepare gives the browser a process group of its own, which keeps Ctrl-C from it and lets one signal end all of it.
func prepare(cmd *exec.Cmd, lastingProfile bool) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	tieToParent(cmd.SysProcAttr, lastingProfile)
}

func contain(p *os.Process) (killAll func()) {
	group := -p.Pid
	return func() { _ = syscall.Kill(group, syscall.SIGKILL) }
}
