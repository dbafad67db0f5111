package org.jmca.support.net;

import static java.util.Objects.requireNonNull;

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

  /** Less than the kernel's own limit, whose exception could not be told from a refusal. */
  private static final Duration ONE_CALL = Duration.ofSeconds(2);

  private final EventLoop loop;
  private final InetSocketAddress place;
  private final KeepAlive keepAlive;
  private final Consumer<String> onSilence;
  private @Nullable SocketChannel channel;
  private EventLoop.@Nullable Timer timer;
  // Summed over calls, so that a pause of this process is not held against the other.
  private Duration silence = Duration.ZERO;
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
      timer = loop.after(DELAY, this::call);
    }
  }

  private void call() {
    SocketChannel call;
    try {
      call = SocketChannel.open(Sockets.family(place.getAddress()));
    } catch (IOException noSocket) {
      callLater(); // That says nothing of the other host.
      return;
    }
    channel = call;
    try {
      call.configureBlocking(false);
      call.connect(place);
      loop.watch(call, SelectionKey.OP_CONNECT, () -> lookForAnswer(call));
    } catch (ConnectException refused) {
      end();
      return;
    } catch (IOException noRoute) {
      Sockets.close(call);
    }
    timer = loop.after(ONE_CALL, () -> timeIsUp(call));
    lookForAnswer(call);
  }

  /** Returns whether the host has answered. */
  private boolean lookForAnswer(SocketChannel call) {
    try {
      if (!call.finishConnect()) {
        return false;
      }
      silence = Duration.ZERO;
      if (endsWhenAnswered) {
        end();
      } else {
        // Each further call would stay in the queue of a paused peer, so this one is kept.
        keepAlive.applyTo(call);
        loop.watch(call, SelectionKey.OP_READ, () -> closed(call));
        loop.cancel(requireNonNull(timer));
      }
      return true;
    } catch (ConnectException refused) {
      end(); // The host lives, and resets the connections of a peer that has gone.
      return true;
    } catch (IOException noRoute) {
      Sockets.close(call);
      return false;
    }
  }

  private void timeIsUp(SocketChannel call) {
    if (lookForAnswer(call)) {
      return;
    }
    hangUp();
    silence = silence.plus(ONE_CALL);
    if (silence.compareTo(keepAlive.limit()) < 0) {
      call();
    } else {
      report("silent for " + silence.toSeconds() + " s");
    }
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
  }

  private void hangUp() {
    if (timer != null) {
      loop.cancel(timer);
    }
    if (channel != null) {
      Sockets.close(channel);
      channel = null;
    }
  }
}
