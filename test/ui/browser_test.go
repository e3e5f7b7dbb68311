package ui

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/flare-operator/flare-operator/internal/testutil/realdata"
)

// browser is one Chromium, driven through its DevTools pipe. Unlike --dump-dom, that can measure a layout,
// list requests, and show many pages for the price of one start.
type browser struct {
	commands, replies *os.File
	reader            *bufio.Reader
	session           string
	calls             int
	// requested has the address of each request since the last open.
	requested []string
	loaded    bool
}

type object = map[string]any

// tool finds a program that hack/install-tools.sh provides.
func tool(t *testing.T, name string) string {
	t.Helper()
	program, err := exec.LookPath(name)
	if assets := os.Getenv("KUBEBUILDER_ASSETS"); err != nil && assets != "" {
		program, err = exec.LookPath(filepath.Join(assets, name))
	}
	if err != nil {
		realdata.Missing(t, name, err)
	}
	return program
}

func startBrowser(t *testing.T) *browser {
	t.Helper()
	program := tool(t, "chromium")
	profile, err := os.MkdirTemp("", "flare-chromium")
	must(t, err)
	command := exec.Command(program, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--disable-dev-shm-usage", "--hide-scrollbars", "--remote-debugging-pipe", "--user-data-dir="+profile)
	if os.Geteuid() == 0 {
		command.Args = append(command.Args, "--no-sandbox") // it refuses to start as root otherwise
	}
	theirCommands, commands, err := os.Pipe()
	must(t, err)
	replies, theirReplies, err := os.Pipe()
	must(t, err)
	command.ExtraFiles, command.SysProcAttr = []*os.File{theirCommands, theirReplies}, &syscall.SysProcAttr{Setpgid: true}
	must(t, command.Start())
	theirCommands.Close()
	theirReplies.Close()
	t.Cleanup(func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) // it may have ended already
		_ = command.Wait()
		commands.Close()
		replies.Close()
		os.RemoveAll(profile)
	})
	b := &browser{commands: commands, replies: replies, reader: bufio.NewReader(replies)}
	var opened struct{ TargetID, SessionID string }
	b.call(t, "Target.createTarget", object{"url": "about:blank"}, &opened)
	b.call(t, "Target.attachToTarget", object{"targetId": opened.TargetID, "flatten": true}, &opened)
	b.session = opened.SessionID
	b.call(t, "Page.enable", object{}, nil)
	b.call(t, "Network.enable", object{}, nil)
	return b
}

type message struct {
	ID            int
	Method        string
	Params        struct{ Request struct{ URL string } }
	Result, Error json.RawMessage
}

func (b *browser) receive(t *testing.T) (m message) {
	t.Helper()
	must(t, b.replies.SetReadDeadline(time.Now().Add(time.Minute)))
	raw, err := b.reader.ReadBytes(0)
	must(t, err)
	must(t, json.Unmarshal(raw[:len(raw)-1], &m))
	switch m.Method {
	case "Network.requestWillBeSent":
		b.requested = append(b.requested, m.Params.Request.URL)
	case "Page.loadEventFired":
		b.loaded = true
	}
	return m
}

func (b *browser) call(t *testing.T, method string, params object, result any) {
	t.Helper()
	b.calls++
	request := object{"id": b.calls, "method": method, "params": params}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	raw, err := json.Marshal(request)
	must(t, err)
	_, err = b.commands.Write(append(raw, 0))
	must(t, err)
	reply := b.receive(t)
	for reply.ID != b.calls {
		reply = b.receive(t)
	}
	if reply.Error != nil {
		t.Fatalf("%s: %s", method, reply.Error)
	}
	if result != nil {
		must(t, json.Unmarshal(reply.Result, result))
	}
}

func (b *browser) awaitLoad(t *testing.T) {
	t.Helper()
	for !b.loaded {
		b.receive(t)
	}
	b.loaded = false
}

func (b *browser) open(t *testing.T, address string) {
	t.Helper()
	b.call(t, "Page.stopLoading", object{}, nil)
	b.requested, b.loaded = nil, false
	b.call(t, "Page.navigate", object{"url": address}, nil)
	b.awaitLoad(t)
}

// evaluate gives the value of an expression as text. The page's own policy does not bind it.
func (b *browser) evaluate(t *testing.T, expression string) string {
	t.Helper()
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails json.RawMessage
	}
	b.call(t, "Runtime.evaluate", object{"expression": "String(" + expression + ")"}, &reply)
	if reply.ExceptionDetails != nil {
		t.Fatalf("%s: %s", expression, reply.ExceptionDetails)
	}
	return reply.Result.Value
}

// wantText checks the text that is rendered. A leading ! asks for its absence.
func (b *browser) wantText(t *testing.T, texts ...string) {
	t.Helper()
	shown := b.evaluate(t, "document.body.innerText")
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(shown, text) == absent {
			t.Errorf("shows %q: %t, on the page\n%.1500s", text, absent, shown)
		}
	}
}

// await waits until an expression is true.
func (b *browser) await(t *testing.T, expression string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); b.evaluate(t, "Boolean("+expression+")") != "true"; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never true: %s, on the page\n%.1500s", expression, b.evaluate(t, "document.body.innerText"))
		}
	}
}

const covered = "(document.elementFromPoint(9, 99).className == 'expired')"

// awaitText waits until a live page shows a text, and does not cover it.
func (b *browser) awaitText(t *testing.T, text string) {
	t.Helper()
	b.await(t, fmt.Sprintf("!%s && document.body.innerText.includes(%q)", covered, text))
}

func (b *browser) wantTrue(t *testing.T, expression string) {
	t.Helper()
	if got := b.evaluate(t, expression); got != "true" {
		t.Errorf("%s is %s", expression, got)
	}
}

// The widths of screens.
const phone, desk, wall = 375, 960, 1920

func (b *browser) resize(t *testing.T, width int) {
	t.Helper()
	b.call(t, "Emulation.setDeviceMetricsOverride", object{"width": width, "height": max(800, width*9/16), "deviceScaleFactor": 1, "mobile": false}, nil)
}

// checkWidth leaves a screenshot in $FLARE_SCREENSHOTS, if that is set. That of a wall has only what fits the screen.
func (b *browser) checkWidth(t *testing.T, width int) {
	t.Helper()
	b.resize(t, width)
	if got := b.evaluate(t, "document.documentElement.scrollWidth"); got != fmt.Sprint(width) {
		t.Errorf("the page is %s px wide on a screen of %d", got, width)
	}
	if dir := os.Getenv("FLARE_SCREENSHOTS"); dir != "" {
		var shot struct{ Data []byte }
		b.call(t, "Page.captureScreenshot", object{"captureBeyondViewport": width != wall}, &shot)
		must(t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s-%d.png", strings.ReplaceAll(t.Name(), "/", "-"), width)), shot.Data, 0o600))
	}
}

func (b *browser) checkLayout(t *testing.T) {
	t.Helper()
	b.checkWidth(t, phone)
	b.checkWidth(t, desk)
}
