package org.jmca.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.itests.osgi.TestContainer.APP;

import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;

/** What each of the two containers of a job goes through. */
public final class JobStory {
  private JobStory() {}

  public static void main(String[] args) throws Exception {
    SocketChannel.open().close(); // The JDK keeps a socket of its own from the first use on.
    try {
      TestContainer container = new TestContainer();
      tell(container, System.getenv("JMCA_RANK").equals("0"));
      container.close(); // Not after a failure, as it would wait for the other.
    } catch (Exception | AssertionError e) {
      e.printStackTrace();
      System.exit(1);
    }
    System.out.println("done");
  }

  private static void tell(TestContainer container, boolean first) throws Exception {
    // The ranks begin with different collectives.
    String late = first ? "coll.sm" : "coll.tuned";
    container
        .launchWithout("ptl.tcp", "btl.sm", "btl.tcp", "pml.ob1", "coll.basic", late)
        .start(APP);
    for (String missing : List.of("ptl.tcp", "btl.sm", "pml.ob1", "coll.basic")) {
      assertThat(container.offersSessions()).isFalse();
      assertThatThrownBy(() -> container.call("Calls", "init"))
          .hasMessageContaining("no " + missing.split("\\.", -1)[0] + " component");
      container.start(missing);
    }
    container.call("Calls", "init");
    container.call("Calls", "finish");
    assertThat(container.call("Calls", "addUp")).isEqualTo(3);
    container.start(late, "btl.tcp");

    container.call(
        "Abandoning", "run", Path.of(System.getProperty("folder"), "abandoned").toString());
    if (first) {
      assertThat(container.ctl("update", container.version("btl.sm", "2.0.0")))
          .isEqualTo("updated btl/sm to 2.0.0");
    }
    assertThat(container.call("Calls", "addUp")).isEqualTo(3);
    assertThat(container.bundles("btl.sm")).hasSize(1);
    assertThat(container.bundle("btl.sm").getVersion()).hasToString("2.0.0");

    container.goToLevel(1);
    assertThat(container.offersSessions()).isFalse();
    container.goToLevel(3);
    assertThat(container.call("Calls", "addUp")).isEqualTo(3);
    assertThat(container.shell("list"))
        .containsPattern("pml/monitoring .*ranks 0-1 +selected as a wrapper");
    assertThat(container.call("Calls", "addUp")).isEqualTo(3);
    container.goToLevel(1);
  }
}
