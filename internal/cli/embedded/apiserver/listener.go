package apiserver

import (
	"context"
	"net"
)

// abruptListener ends its connections when it is closed. A graceful server would wait for seconds on those that
// clients keep idle.
type abruptListener struct {
	net.Listener
	open     context.Context
	closeAll context.CancelFunc
}

func listen(port int) (net.Listener, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: loopback, Port: port})
	if err != nil {
		return nil, err
	}
	open, closeAll := context.WithCancel(context.Background())
	return abruptListener{Listener: listener, open: open, closeAll: closeAll}, nil
}

func (l abruptListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return trackedConn{Conn: conn, forget: context.AfterFunc(l.open, func() { _ = conn.Close() })}, nil
}

func (l abruptListener) Close() error {
	l.closeAll()
	return l.Listener.Close()
}

type trackedConn struct {
	net.Conn
	forget func() bool
}

func (c trackedConn) Close() error {
	c.forget()
	return c.Conn.Close()
}
