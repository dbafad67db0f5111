package org.jmca.support.net;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells a dead host from a paused peer while a handshake waits. {@link KeepAlive} cannot, since the
 * kernel sends unacknowledged bytes again for a quarter of an hour. So this calls the same place
 * once more, and sends nothing. It works on an event loop, and any thread may use it.
 */
public final class PathProbe {
  /** Most handshakes are over by then, and whatever they sent has been acknowledged. */
  private static final Duration DELAY = Duration.ofSeconds(1);

  private final EventLoop loop;
  private final InetSocketAddress place;
  private final KeepAlive keepAlive;
  private final Consumer<String> onSilence;
  private @Nullable SocketChannel channel;
  private EventLoop.@Nullable Timer nextCall;
  private EventLoop.@Nullable Timer deadline;
  private boolean endsWhenAnswered;
  private boolean ended;

  private PathProbe(
      EventLoop loop, InetSocketAddress place, KeepAlive keepAlive, Consumer<String> onSilence) {
    this.loop = loop;
    this.place = place;
    this.keepAlive = keepAlive;
    this.onSilence = onSilence;
  }

  /**
   * @param place one that has just taken a call
   * @param onSilence hears on the loop, at most once, why the host counts as dead
   */
  public static PathProbe start(
      EventLoop loop, InetSocketAddress place, KeepAlive keepAlive, Consumer<String> onSilence) {
    PathProbe probe = new PathProbe(loop, place, keepAlive, onSilence);
    loop.execute(probe::callLater);
    return probe;
  }

  /** For the end that has had the last word: the host must answer once more, a little later. */
  public void endWhenAnswered() {
    loop.execute(
        () -> {
          endsWhenAnswered = true;
          callLater();
        });
  }

  public void cancel() {
    loop.execute(this::end);
  }

  private void callLater() {
    hangUp();
    if (!ended) {
      nextCall = loop.after(DELAY, this::call);
    }
  }

  private void call() {
    if (deadline == null) {
      Duration limit = keepAlive.limit();
      deadline = loop.after(limit, () -> report("silent for " + limit.toSeconds() + " s"));
    }
    try {
      SocketChannel call = SocketChannel.open(Sockets.family(place.getAddress()));
      channel = call;
      call.configureBlocking(false);
      if (call.connect(place)) {
        answered(call);
      } else {
        loop.watch(call, SelectionKey.OP_CONNECT, () -> answered(call));
      }
    } catch (IOException failure) {
      failed(failure);
    }
  }

  private void answered(SocketChannel call) {
    try {
      if (!call.finishConnect()) {
        return;
      }
      if (endsWhenAnswered) {
        end();
        return;
      }
      dropDeadline();
      // Each further call would stay in the queue of a paused peer, so this one is kept.
      keepAlive.applyTo(call);
      loop.watch(call, SelectionKey.OP_READ, () -> closed(call));
    } catch (IOException failure) {
      failed(failure);
    }
  }

  private void failed(IOException failure) {
    if (failure instanceof ConnectException) {
      end(); // The host lives, and resets the connections of a peer that has gone.
      return;
    }
    if (channel == null) {
      dropDeadline(); // Having no socket says nothing of the other host.
    }
    callLater();
  }

  private void closed(SocketChannel call) {
    try {
      if (call.read(ByteBuffer.allocate(1)) != 0) {
        callLater();
      }
    } catch (SocketException reset) {
      callLater();
    } catch (IOException failure) {
      report(String.valueOf(failure.getMessage()));
    }
  }

  private void report(String reason) {
    end();
    onSilence.accept(reason);
  }

  private void end() {
    ended = true;
    hangUp();
    dropDeadline();
  }

  private void hangUp() {
    if (nextCall != null) {
      loop.cancel(nextCall);
    }
    if (channel != null) {
      Sockets.close(channel);
      channel = null;
    }
  }

  private void dropDeadline() {
    if (deadline != null) {
      loop.cancel(deadline);
      deadline = null;
    }
  }
}
