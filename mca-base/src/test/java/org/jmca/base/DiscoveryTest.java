package org.jmca.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jmca.base.container.Container;
import org.jmca.base.container.ParamSources;
import org.jmca.base.fixture.bulb.Bulb;
import org.jmca.base.fixture.candle.Candle;
import org.jmca.base.fixture.lamp.Lamp;
import org.jmca.shaded.osgi.framework.FrameworkUtil;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Finding components in a folder, with an embedded Felix. */
class DiscoveryTest {
  @RegisterExtension final Stderr stderr = new Stderr();
  @TempDir Path temp;
  private Path folder;
  private Path bulb;
  private ParamSources sources;

  @BeforeEach
  void candleIsInstalled() throws Exception {
    folder = temp.resolve("my 100% c++ components");
    bulb = folder.resolve("mca-lamp-bulb.jar");
    Bundles.build(Candle.class, folder.resolve("mca-lamp-candle-1.0.jar"));
    sources = Bundles.sources().with("mca_base_component_path", folder.toString());
  }

  private Container boot() {
    return Container.embedded(sources, temp.resolve("cache"));
  }

  private static String light(Mca rank) {
    return rank.open(Lamp.FRAMEWORK).selectOne("the room", Lamp::query).module().get();
  }

  @Test
  void theAnnotationAndTheBundleGiveTheIdentityAndNothingIsLeftBehind() throws Exception {
    Bundles.build(Bulb.class, bulb, "2.5.1.rc1", header -> header);
    try (Container container = boot()) {
      Mca rank = container.newMca(sources);
      assertThat(light(rank)).isEqualTo("WHITE bulb");
      Instance<Lamp> instance = rank.open(Lamp.FRAMEWORK).instance("globe");
      assertThat(instance.identity())
          .isEqualTo(new Identity("lamp", "bulb", List.of("globe"), "1.0.0", "1.1.0", 3, "2.5.1"));
      assertThat(FrameworkUtil.getBundle(instance.component().getClass())).isNotNull();
      assertThat(Thread.getAllStackTraces().keySet())
          .filteredOn(thread -> thread.getName().startsWith("Felix"))
          .allMatch(Thread::isDaemon);
    }
    assertThat(temp.resolve("cache")).isEmptyDirectory();
    assertThat(stderr.lines()).isEmpty();
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        Arguments.of(
            "[1.1,2)",
            "[2.0,3)",
            "built for " + Bundles.API + " 2.0.0, and this container has 1.2.0"),
        Arguments.of(
            "(version>=1.0.0)",
            "(version>=1.4.0)",
            "built for MCA 1.4.0, and this container has 1.0.0"),
        Arguments.of(
            "name=bulb", "name=\"\"", "file name says 'lamp/bulb', but its manifest says 'lamp/'"),
        Arguments.of(
            "framework=lamp",
            "framework=fan",
            "says 'lamp/bulb', but its manifest says 'fan/bulb'"),
        Arguments.of("org.jmca.component", "other", "its manifest declares no component"),
        Arguments.of("bulb.Bulb", "bulb.Gone", "has no class"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void aBadBundleIsSkippedWithOneLine(String from, String to, String reason) throws Exception {
    Bundles.build(Bulb.class, bulb, "1.0.0", header -> header.replace(from, to));
    try (Container container = boot()) {
      assertThat(light(container.newMca(sources))).isEqualTo("candle");
      assertThat(stderr.lines())
          .singleElement()
          .asString()
          .contains("lamp/bulb", bulb.toString(), reason);

      assertThatThrownBy(() -> light(container.newMca(sources.with("lamp", "bulb,candle"))))
          .hasMessageContainingAll("is listed in lamp=bulb,candle", reason);
      assertThatThrownBy(() -> light(container.newMca(sources.with("lamp", "^candle"))))
          .hasMessageContainingAll(
              "no lamp component can serve the room", "lamp/candle: excluded", reason);
    }
  }

  @Test
  void theObjectMustAgreeWithTheCapability() throws Exception {
    UnaryOperator<String> rename = header -> header.replace("name=bulb", "name=tube");
    Bundles.build(Bulb.class, folder.resolve("mca-lamp-tube.jar"), "1.0.0", rename);
    try (Container container = boot()) {
      assertThat(light(container.newMca(sources))).isEqualTo("candle");
    }
    assertThat(stderr.lines())
        .singleElement()
        .asString()
        .contains("manifest says 'lamp/tube'", "says 'lamp/bulb'");
  }

  @Test
  void cutJarsAndMissingFoldersAreNamed() throws Exception {
    byte[] whole = Files.readAllBytes(Bundles.build(Bulb.class, bulb));
    Files.write(bulb, Arrays.copyOf(whole, whole.length / 2));
    Files.writeString(folder.resolve("notes.jar"), "no zip");
    sources = sources.with("mca_base_component_path", folder + File.pathSeparator + "/no/such");
    try (Container container = boot()) {
      Mca rank = container.newMca(sources);
      assertThat(light(rank)).isEqualTo("candle");
      rank.reportParamMistakes();
    }
    assertThat(stderr.lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("lamp/bulb", "not a readable bundle"),
            line -> assertThat(line).contains("notes.jar", "not a readable bundle"),
            line -> assertThat(line).contains("/no/such, which does not exist"));
  }

  @Test
  void anExcludedComponentIsNeverLoadedAndLoadErrorsCanBeSilenced() throws Exception {
    Bundles.build(Bulb.class, bulb, "1.0.0", header -> header.replace("bulb.Bulb", "bulb.Gone"));
    try (Container container = boot()) {
      light(container.newMca(sources.with("lamp", "^globe")));
      for (String quiet : List.of("none", "FALSE", "^lamp/bulb", "fan,lamp/candle")) {
        light(container.newMca(sources.with("mca_base_component_show_load_errors", quiet)));
      }
      assertThat(stderr.lines()).isEmpty();
      light(container.newMca(sources.with("mca_base_component_show_load_errors", "fan, lamp")));
      assertThat(stderr.lines()).hasSize(1);
    }
  }

  @Test
  void theFirstOnThePathHidesOthersOfItsName() throws Exception {
    Path later =
        Bundles.build(Candle.class, temp.resolve("later/mca-lamp-candle.jar"), "9.0.0", h -> h);
    sources = sources.with("mca_base_component_path", folder + File.pathSeparator + later);
    try (Container container = boot()) {
      assertThat(container.newMca(sources).open(Lamp.FRAMEWORK).instances())
          .satisfiesExactly(
              first -> assertThat(first).hasToString("lamp/candle 1.0.0 (open)"),
              second -> assertThat(second.reason()).startsWith("hidden by " + folder));
    }
  }

  @Test
  void ranksThatStartAtOnceKeepTheirOwnParametersAndWarnOnceBetweenThem() throws Exception {
    Bundles.build(Bulb.class, bulb);
    Files.writeString(folder.resolve("mca-lamp-torch.jar"), "no zip");
    Set<String> warned = ConcurrentHashMap.newKeySet();
    BiConsumer<String, Runnable> onceInJob =
        (text, give) -> {
          if (warned.add(text)) {
            give.run();
          }
        };
    try (Container container = boot()) {
      List<Mca> ranks =
          IntStream.range(0, 256)
              .mapToObj(
                  i -> container.newMca(sources.with("lamp_globe_colour", "" + i % 2), onceInJob))
              .toList();
      List<String> lights = ranks.parallelStream().map(DiscoveryTest::light).toList();
      for (int i = 0; i < ranks.size(); i++) {
        assertThat(lights.get(i)).isEqualTo(i % 2 == 0 ? "WHITE bulb" : "RED bulb");
        assertThat(ranks.get(i).counters()).extracting(CounterInfo::value).containsExactly(60L, 1L);
      }
    }
    assertThat(stderr.lines()).singleElement().asString().contains("lamp/torch");
  }
}
