package connections

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/openchrome/openchrome/test/harness"
)

// device is an sshd on loopback, with a home folder of its own, and the flags that reach it.
type device struct {
	home  string
	pid   int
	flags []string
}

func newDevice(t *testing.T, place *Place) device {
	d, port := device{home: filepath.Join(place.Temp, "d")}, freePort(t)
	file := func(name string) string { return filepath.Join(d.home, name) }
	_ = os.Mkdir(d.home, 0o700)
	if os.Geteuid() == 0 {
		_ = os.MkdirAll("/run/sshd", 0o755) // it insists on this for root
	}
	for _, key := range []string{"host", "user"} {
		if said, err := exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", file(key)).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s: run scripts/install.sh sshd", err, said)
		}
	}
	hostKey, _ := os.ReadFile(file("host.pub"))
	for name, text := range map[string]string{
		"sshd": fmt.Sprintf("ListenAddress 127.0.0.1:%s\nHostKey %s\nAuthorizedKeysFile %s\nStrictModes no\nUsePAM no\nPasswordAuthentication no\nPidFile none\n"+
			`ForceCommand cd %s && HOME=$PWD TMPDIR=$PWD exec sh -c "$SSH_ORIGINAL_COMMAND"`+"\n",
			port, file("host"), file("user.pub"), d.home),
		"known":  "laptop " + string(hostKey),
		"config": fmt.Sprintf("Host laptop\nHostName 127.0.0.1\nPort %s\nHostKeyAlias laptop\nIdentityFile %s\nIdentitiesOnly yes\nUserKnownHostsFile %s\n", port, file("user"), file("known")),
	} {
		if err := os.WriteFile(file(name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	server, log := exec.Command("/usr/sbin/sshd", "-D", "-e", "-f", file("sshd")), &Buffer{}
	server.Stderr = log
	if err := server.Start(); err != nil {
		t.Fatalf("%v: run scripts/install.sh sshd", err)
	}
	t.Cleanup(func() {
		left := Descendants(server.Process.Pid)
		_ = server.Process.Kill()
		KillAll(t, left...)
		if _ = server.Wait(); t.Failed() {
			t.Log("sshd logged:", log)
		}
	})
	Eventually(t, "sshd listens", func() bool {
		conn, err := net.Dial("tcp", "127.0.0.1:"+port)
		return err == nil && conn.Close() == nil
	})
	d.pid, d.flags = server.Process.Pid, []string{"--device", "laptop", "--ssh-arg", "-F" + file("config")}
	if os.Getenv("CI") != "" {
		d.flags = append(d.flags, "--no-sandbox")
	}
	return d
}
