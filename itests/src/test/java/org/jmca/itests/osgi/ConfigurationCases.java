package org.jmca.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jmca.itests.osgi.TestContainer.APP;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Configuration Admin and Metatype, which are installed after the library has resolved. */
final class ConfigurationCases {
  private static final String ALGORITHM = "coll_tuned_bcast_algorithm";
  private static final String ADMIN = "org.apache.felix.configadmin";

  private ConfigurationCases() {}

  static void aConfigurationIsASourceAndChangesLiveParameters(TestContainer container)
      throws Exception {
    container
        .set("jmca.coll_basic_priority", 11)
        .set("jmca.pml_ob1_priority", 12)
        .launchWithout("coll.han")
        .start(ADMIN, APP);
    container.call(
        "Admin",
        "configure",
        Map.of("COLL_Basic_Priority", 21, "jmca.btl", new String[] {"self", "sm"}));
    container.call("Calls", "open");
    assertThat(container.shell("params"))
        .contains(
            "coll_basic_priority = 21 (Configuration Admin",
            "btl = self,sm (Configuration Admin",
            "pml_ob1_priority = 12 (property");

    container.call(
        "Admin",
        "configure",
        Map.of("btl", "self,sm", ALGORITHM, "binomial", "coll_han_priority", 7));
    container.await(
        "the change",
        () -> container.shell("params", ALGORITHM).contains(ALGORITHM + " = binomial"));
    assertThat(container.shell("params", "coll_basic_priority")).contains("= 11");
    container.start("coll.han");
    assertThat(container.shell("params", "coll_han_priority")).contains("= 7");
    assertThat(container.takeWarnings()).contains("unknown parameter coll_han_priority");

    container.call(
        "Admin", "configure", Map.of("btl", "self", ALGORITHM, "no", "pml_ob1_priority", 13));
    container.await(
        "the change", () -> container.shell("params", "pml_ob1_priority").contains("= 13"));
    assertThat(container.takeWarnings())
        .contains(
            "changes btl, which is not live", "changes " + ALGORITHM + " in vain", "binomial");

    container.bundle(APP).stop();
    assertThat(container.offersSessions()).isFalse();
    assertThat(container.takeWarnings())
        .contains("no session can be opened: bad value 'no' for " + ALGORITHM);
    container.start(APP).call("Admin", "configure", Map.of());
    container.await("the service", container::offersSessions);
  }

  static void changesDuringAnUpdateHoldUpNeitherAndTheLastCounts(TestContainer container)
      throws Exception {
    container.launchWithout().start(ADMIN, APP).call("Calls", "open");
    Path jar = container.version("pml.ob1", "2.0.0");
    FutureTask<String> update = new FutureTask<>(() -> container.ctl("update", jar));
    Thread.ofPlatform().start(update);
    for (int round = 0; !update.isDone(); round++) {
      container.call(
          "Admin", "configure", Map.of(ALGORITHM, round % 2 == 0 ? "chain" : "pipeline"));
      Thread.sleep(2);
    }
    assertThat(update.get()).isEqualTo("updated pml/ob1 to 2.0.0");
    container.call("Admin", "configure", Map.of(ALGORITHM, "binomial"));
    container.await(
        "the change",
        () -> container.shell("params", ALGORITHM).contains(ALGORITHM + " = binomial"));
  }

  static void anyHostFollowsIt(TestContainer container) throws Exception {
    container.launchWithout().start(ADMIN, APP);
    container.bundle("runtime").stop();
    try (AutoCloseable _ = (AutoCloseable) container.call("Admin", "host")) {
      container.call("Admin", "configure", Map.of("coll_basic_priority", 99));
      container.await("the change", () -> container.shell("list").contains(" at priority 99"));
      assertThat(container.shell("status")).contains("The host of app");
    }
  }

  @SuppressWarnings("unchecked")
  static void metatypeDescribesTheComponentsThatAreThere(TestContainer container) throws Exception {
    container
        .launchWithout("btl.tcp")
        .start("org.osgi.service.log", "org.apache.felix.metatype", APP);
    Callable<Map<String, String>> attributes =
        () ->
            (Map<String, String>)
                container.call("Admin", "attributes", container.bundle("runtime"));
    assertThat(attributes.call())
        .containsEntry("mpi_swap_timeout", "3 30 null")
        .containsEntry("mpi_preconnect_all", "11 false null")
        .doesNotContainKey("btl_tcp_priority");
    assertThat(attributes.call().get(ALGORITHM))
        .startsWith("1 ignore [ignore, ")
        .contains("binomial");
    container.start("btl.tcp");
    assertThat(attributes.call()).containsKey("btl_tcp_eager_limit");
  }
}
