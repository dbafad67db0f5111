package org.jmca.runtime.route;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jmca.base.Log;
import org.jmca.base.Scope;
import org.jmca.base.container.Container;
import org.jmca.base.container.ParamSources;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.control.ListenSettings;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.Reply;
import org.jmca.runtime.control.Topic;
import org.jmca.spi.Peer;
import org.jmca.spi.PeerId;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.support.launch.JobIds;
import org.jmca.support.linux.Hosts;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who may ask what of another job's control channel. */
class GuestsTest {
  private record Job(Guests guests, ControlChannel control, PeerContact contact) {
    Reply<String> ask(Job other, String topic) {
      int peer = guests.admit(other.contact).index();
      return control.ask(peer, topic(topic), Nothing.NOTHING, Duration.ofMinutes(1));
    }
  }

  private final Scope scope = new Scope("the jobs");
  private final Log log =
      scope.own(Container.ofClasses()).newMca(ParamSources.none()).context("mpi").log();
  @TempDir Path folder;

  @AfterEach
  void close() {
    scope.close();
  }

  @Test
  void aGuestGetsOnlyTheTopicsForGuestsAndOnlyOnceAdmitted() throws IOException {
    Job host = job("host");
    Job guest = job("guest");
    assertThat(guest.ask(host, "open").refusal()).contains("no answer");
    host.guests().admit(guest.contact());
    assertThat(guest.ask(host, "open").orThrow()).isEqualTo("open");
    assertThat(guest.ask(host, "private").refusal())
        .contains("does not know the request 'private'");
  }

  @Test
  void aJobWithAGuestsIdButNotItsSecretIsRefused() throws IOException {
    Job host = job("host");
    host.guests().admit(job("guest").contact());
    assertThat(job("guest").ask(host, "open").refusal()).contains("no answer");
  }

  @Test
  void onlyTheLastGuestsToPartAreRemembered() throws IOException {
    Guests guests = job("host").guests();
    PeerContact model = job("model").contact();
    List<Peer> forgotten = new ArrayList<>();
    for (int rank = 0; rank < 300; rank++) {
      PeerContact contact =
          new PeerContact(
              new PeerId(rank < 9 ? "early" : "late", rank), "", "", model.jobKey(), false);
      Peer guest = guests.admit(contact);
      guests.dismiss(guest.index());
      if (rank == 9) {
        guests.admit(contact); // It is about to be held again.
      }
      Peer oldest = guests.markParted(guest);
      if (oldest != null && guests.forget(oldest)) {
        forgotten.add(oldest);
      }
    }
    assertThat(guests.all()).hasSize(257).doesNotContainAnyElementsOf(forgotten);
    assertThat(guests.all().getFirst().id().rank()).isEqualTo(9);
    assertThat(guests.secretWith("early")).isNull();
    assertThat(guests.secretWith("late")).isNotNull();
    assertThat(guests.admit(model).index()).isEqualTo(301);
  }

  private Job job(String id) throws IOException {
    Path own = Files.createTempDirectory(folder, "");
    JobInfo job = new JobInfo(id, id, JobIds.newSecret(), 0, 1, List.of(0), 0, 1, own);
    Guests guests = new Guests(job);
    ControlChannel control =
        new ControlChannel(job, _ -> "", guests, ListenSettings.LOOPBACK, true, scope, log);
    control.serveGuests(topic("open"), _ -> "open");
    control.serve(topic("private"), _ -> "private");
    control.start();
    PeerContact contact =
        new PeerContact(
            new PeerId(id, 0), Hosts.localName(), control.address(), guests.ownKey(), false);
    return new Job(guests, control, contact);
  }

  private static Topic<Nothing, String> topic(String name) {
    return new Topic<>(name, Nothing.class, String.class);
  }
}
