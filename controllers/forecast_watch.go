package controllers

import (
	"context"
	"fmt"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/flare-operator/flare-operator/internal/kube/reconcile"
	"github.com/flare-operator/flare-operator/internal/solar"
	"github.com/flare-operator/flare-operator/internal/source/swpc"
)

// feedsPerNamespace bounds the watchers that one tenant can start, as all of them take turns at SWPC.
const feedsPerNamespace = 4

// After a flare, forecasts get their pass in this order, and then all the others.
const (
	allClearEnds = reconcile.First - iota
	receiversToTell
	answerMayChange
)

// watchers reads each X-ray feed once for all the forecasts that use it, and wakes those that its news concerns.
type watchers struct {
	wake func(client.ObjectKey, reconcile.Priority)

	mu        sync.Mutex
	feeds     map[string]*watcher
	followers map[client.ObjectKey]follower
	running   sync.WaitGroup
}

type watcher struct {
	news swpc.News
	// startedFor is the namespace that first asked for it.
	startedFor string
	followers  int
	prompt     chan struct{}
	stop       context.CancelFunc
}

// follower is what is remembered of one forecast.
type follower struct {
	address string
	class   solar.Class
	// clear says that it has an all-clear, and notifies that it has receivers.
	clear, notifies bool
	// checked is the state of the feeds that its forecast is known to agree with.
	checked feedState
}

// feedState changes whenever the news could change a forecast of some class.
type feedState struct {
	version       swpc.Version
	level         int
	burning, live bool
}

func feedStateOf(news swpc.News, class solar.Class) feedState {
	return feedState{news.Version, fluxLevel(news.Flux.Class), news.Flux.Class.AtLeast(class), news.ReadAt.Before(news.Until)}
}

// fluxLevel counts the radio blackout levels, R1 to R3, that a flux reaches.
func fluxLevel(flux solar.Class) (level int) {
	for _, class := range []solar.Class{solar.ClassM, 5 * solar.ClassM, solar.ClassX} {
		if flux.AtLeast(class) {
			level++
		}
	}
	return level
}

func newWatchers() *watchers {
	return &watchers{feeds: map[string]*watcher{}, followers: map[client.ObjectKey]follower{}}
}

// follow returns the feed's news, which is zero until it has been read. A nil feed has none.
func (w *watchers) follow(ctx context.Context, key client.ObjectKey, feed *swpc.Source, class solar.Class) (news swpc.News, checked feedState, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if feed == nil || w.followers[key].address != feed.Address() {
		w.leave(key)
	}
	if feed == nil {
		return news, checked, nil
	}
	if w.feeds[feed.Address()] == nil {
		if err := w.start(ctx, feed, key.Namespace); err != nil {
			return news, checked, err
		}
	}
	one, following := w.followers[key]
	if one.address, one.class = feed.Address(), class; !following {
		w.feeds[one.address].followers++
	}
	w.followers[key] = one
	return w.feeds[one.address].news, one.checked, nil
}

func (w *watchers) start(ctx context.Context, feed *swpc.Source, namespace string) error {
	var others int
	for _, other := range w.feeds {
		if other.startedFor == namespace {
			others++
		}
	}
	if others >= feedsPerNamespace {
		return fmt.Errorf("spec.flares.url: this namespace already watches %d addresses of SWPC; use one of them", others)
	}
	started := &watcher{startedFor: namespace, prompt: make(chan struct{}, 1)}
	ctx, started.stop = context.WithCancel(context.WithoutCancel(ctx))
	w.feeds[feed.Address()] = started
	w.running.Go(func() { feed.Watch(ctx, started.prompt, func(news swpc.News) { w.tell(started, news) }) })
	return nil
}

func (w *watchers) tell(from *watcher, news swpc.News) {
	w.mu.Lock()
	defer w.mu.Unlock()
	earlier := from.news
	from.news = news
	var woken [allClearEnds + 1][]client.ObjectKey
	for key, one := range w.followers {
		if w.feeds[one.address] == from && feedStateOf(news, one.class) != feedStateOf(earlier, one.class) {
			priority := one.priority(news)
			woken[priority] = append(woken[priority], key)
		}
	}
	// Idle workers take the first that they are given, whatever its priority.
	for priority := allClearEnds; priority >= 0; priority-- {
		for _, key := range woken[priority] {
			w.wake(key, priority)
		}
	}
}

func (f follower) priority(news swpc.News) reconcile.Priority {
	switch state := feedStateOf(news, f.class); {
	case f.clear && state.burning:
		return allClearEnds
	case f.notifies && state != f.checked:
		return receiversToTell
	case f.clear && state != f.checked, state.burning != f.checked.burning:
		return answerMayChange
	}
	return 0
}

// finished wakes a forecast whose run has ended, as urgently as the news did.
func (w *watchers) finished(key client.ObjectKey) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var priority reconcile.Priority
	if one, following := w.followers[key]; following {
		priority = one.priority(w.feeds[one.address].news)
	}
	w.wake(key, priority)
}

// remember keeps what a pass has decided.
func (w *watchers) remember(key client.ObjectKey, isClear, notifies bool, checked feedState) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if one, following := w.followers[key]; following {
		one.clear, one.notifies, one.checked = isClear, notifies, checked
		w.followers[key] = one
	}
}

func (w *watchers) forget(key client.ObjectKey) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.leave(key)
}

// leave stops a watcher with its last follower.
func (w *watchers) leave(key client.ObjectKey) {
	one, following := w.followers[key]
	if !following {
		return
	}
	delete(w.followers, key)
	left := w.feeds[one.address]
	if left.followers--; left.followers == 0 {
		left.stop()
		delete(w.feeds, one.address)
	}
}

func (w *watchers) close() {
	w.mu.Lock()
	for key := range w.followers {
		w.leave(key)
	}
	w.mu.Unlock()
	w.running.Wait()
}
