package org.jmca.btl.tcp;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jmca.base.Scope;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.support.net.EventLoop;
import org.jmca.support.net.ProvenConnection;
import org.jmca.support.net.Sockets;
import org.jspecify.annotations.Nullable;

/** Polls the connected links, under the rank's lock. With none, it is not polled itself. */
final class Poller implements Progress.Source {
  /** Up to here, reading each socket beats asking the kernel which of them to read. */
  private static final int MOST_READ_BLINDLY = 3;

  private static final class Member {
    final Link link;
    final SocketChannel channel;
    // The event loop's key. It rings once, and stays silent until the rank next sleeps.
    final SelectionKey alarm;
    boolean readable;

    Member(Link link, SocketChannel channel, SelectionKey alarm) {
      this.link = link;
      this.channel = channel;
      this.alarm = alarm;
    }
  }

  private final Progress progress;
  private final EventLoop loop;
  private final Scope scope;
  private Member[] members = {};
  private @Nullable Selector selector;
  private @Nullable Consumer<SelectionKey> markReadable;
  private boolean stopped;

  Poller(Progress progress, EventLoop loop, Scope scope) {
    this.progress = progress;
    this.loop = loop;
    this.scope = scope;
  }

  int size() {
    return members.length;
  }

  /** On the event loop, under the lock. */
  void add(Link link, ProvenConnection connection) throws IOException {
    SocketChannel channel = connection.socket();
    if (stopped) {
      link.attach(connection);
      link.sayGoodbye();
      channel.close();
      return;
    }
    Member member = new Member(link, channel, loop.watchOnce(channel, progress::wake));
    members = Arrays.copyOf(members, members.length + 1);
    members[members.length - 1] = member;
    if (selector != null) {
      channel.register(selector, SelectionKey.OP_READ, member);
    } else if (members.length > MOST_READ_BLINDLY) {
      selector = scope.own(Selector.open());
      markReadable = key -> ((Member) key.attachment()).readable = true;
      for (Member each : members) {
        each.channel.register(selector, SelectionKey.OP_READ, each);
      }
    }
    if (members.length == 1) {
      progress.activate(this);
    }
    link.attach(connection);
  }

  @Override
  public int poll() {
    boolean blindly = !select();
    int events = 0;
    for (Member member : members) {
      if (member.link.poll(blindly || member.readable)) {
        events++;
        if (member.link.hasEnded()) {
          remove(member);
        }
      }
      member.readable = false;
    }
    return events;
  }

  @Override
  public void willSleep() {
    boolean changed = false;
    for (Member member : members) {
      int interest = member.link.interest();
      if (member.alarm.interestOps() != interest) {
        member.alarm.interestOps(interest);
        changed = true;
      }
    }
    if (changed) {
      loop.wake();
    }
  }

  /** Closes the link's connection in order, if it has one. */
  void hangUp(Link link) {
    for (Member member : members) {
      if (member.link == link) {
        link.sayGoodbye();
        remove(member);
      }
    }
  }

  boolean isStopped() {
    return stopped;
  }

  void stop() {
    stopped = true;
    progress.deactivate(this);
    for (Member member : members) {
      member.link.sayGoodbye();
    }
  }

  private boolean select() {
    if (selector == null) {
      return false;
    }
    try {
      selector.selectNow(markReadable);
      return true;
    } catch (IOException failure) {
      throw new MpiError(ErrorClass.OTHER, "btl/tcp cannot poll: " + failure.getMessage(), failure);
    }
  }

  private void remove(Member gone) {
    members = Arrays.stream(members).filter(member -> member != gone).toArray(Member[]::new);
    Sockets.close(gone.channel);
    // A descriptor is released only when each selector has noticed.
    loop.wake();
    select();
    if (members.length == 0) {
      progress.deactivate(this);
    }
  }
}
