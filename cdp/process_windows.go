package cdp

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

func prepare(*exec.Cmd, bool) {}

// passPipe hands over the pipe as inherited handles, named on the command line.
func passPipe(cmd *exec.Cmd, reads, writes *os.File) {
	cmd.SysProcAttr = &syscall.SysProcAttr{
		AdditionalInheritedHandles: []syscall.Handle{syscall.Handle(reads.Fd()), syscall.Handle(writes.Fd())},
	}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", reads.Fd(), writes.Fd()))
}

// contain puts the browser in a job that ends with its last handle, which
// Windows closes for us if we are killed.
func contain(p *os.Process) (killAll func()) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return func() { _ = p.Kill() }
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	_ = p.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return func() {
		_ = windows.CloseHandle(job)
		_ = p.Kill()
	}
}
