package org.jmca.base;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jmca.base.container.Container;
import org.jmca.base.container.ParamSources;
import org.jmca.base.fixture.bulb.Bulb;
import org.jmca.base.fixture.candle.Candle;
import org.jmca.base.fixture.lamp.Lamp;
import org.jmca.base.param.ParamFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where values come from, and what is said of mistakes. */
class SourcesTest {
  private static final Param<Integer> LIMIT =
      Param.integer("limit", 0, "A limit.").synonym("cap").synonym("max").range(0, 99).settable();

  @RegisterExtension final Stderr stderr = new Stderr();
  @TempDir Path home;
  private final Map<String, String> env = new HashMap<>();
  private final Map<String, String> properties = new HashMap<>();

  private Path write(String name, String text) throws IOException {
    Path file = home.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private Mca rank() {
    env.put("HOME", home.toString());
    properties.put("jmca.home", home.toString());
    return Container.ofClasses(Bulb.class, Candle.class).newMca(ParamSources.of(env, properties));
  }

  private String limit() {
    Setting<Integer> limit = rank().context("app").setting(LIMIT);
    return limit.get() + " " + limit.source().replace(home + "/", "");
  }

  @Test
  void eachSourceBeatsThoseBeforeItUnderAnyName() throws IOException {
    assertThat(limit()).isEqualTo("0 default");
    write("etc/mca-params.conf", "app_limit = 50\napp_cap = 1");
    assertThat(limit()).isEqualTo("1 file (etc/mca-params.conf:2)");
    write(".jmca/mca-params.conf", "app_limit = 2");
    assertThat(limit()).isEqualTo("2 file (.jmca/mca-params.conf:1)");
    List<Path> tune =
        List.of(write("a", "-x A=1 --mca app_max 3 -x B"), write("b", "app_limit=50\n-x A=2"));
    env.putAll(ParamSources.launchEnvironment(Map.of(), tune));
    assertThat(env).containsEntry("A", "1").doesNotContainKey("B");
    assertThat(limit()).isEqualTo("3 file (a:1)");
    env.put("OMPI_MCA_opal_app_limit", "4");
    assertThat(limit()).isEqualTo("4 environment");
    env.put("JMCA_MCA_APP_CAP", "5");
    assertThat(limit()).isEqualTo("5 environment");
    properties.put("jmca.app_limit", "6");
    assertThat(limit()).isEqualTo("6 property");
    env.putAll(ParamSources.launchEnvironment(Map.of("app_cap", "7"), List.of()));
    assertThat(limit()).isEqualTo("7 command line");
    write("etc/mca-params-override.conf", "app_limit = 8");
    assertThat(limit()).isEqualTo("8 file (etc/mca-params-override.conf:1)");
  }

  @Test
  void paramFilesReplacesTheDefaultPair() throws IOException {
    write(".jmca/mca-params.conf", "app_limit = 2");
    env.put("JMCA_MCA_mca_base_param_files", "none");
    assertThat(limit()).isEqualTo("0 default");
    env.put(
        "JMCA_MCA_mca_base_param_files",
        home + "/gone, " + write("a", "app_limit=3") + "," + write("b", "app_limit=4"));
    assertThat(limit()).isEqualTo("3 file (a:1)");
  }

  @Test
  void aWriteIsCheckedBeforeItIsMade() throws IOException {
    Mca rank = rank();
    Context app = rank.context("app");
    List<Integer> heard = new ArrayList<>();
    app.onChange(LIMIT, heard::add);
    assertThatThrownBy(() -> rank.prepareWrite("app_limit", "100"))
        .hasMessageContainingAll("'100'", "0 to 99");
    assertThatThrownBy(() -> rank.prepareWrite("app_limt", "1"))
        .hasMessageEndingWith("nearest name is app_limit");
    assertThatThrownBy(() -> rank.prepareWrite("mca_base_guard", "1"))
        .hasMessageContaining("read-only");
    Write write = rank.prepareWrite("app_cap", "9");
    assertThat(app.get(LIMIT)).isZero();
    write.run();
    assertThat(heard).containsExactly(9);
    assertThat(rank.params().getLast())
        .extracting(ParamInfo::name, ParamInfo::value, ParamInfo::source)
        .containsExactly("app_limit", "9", "run-time write");
    write.undo();
    assertThat(heard).containsExactly(9, 0);
    assertThat(rank.params().getLast().source()).isEqualTo("default");

    write("etc/mca-params-override.conf", "app_limit = 8");
    Mca locked = rank();
    locked.context("app").get(LIMIT);
    assertThatThrownBy(() -> locked.prepareWrite("app_limit", "1")).hasMessageContaining("locked");
  }

  @Test
  void aBadValueStopsTheFrameworkAndNamesItsLine() throws IOException {
    write("etc/mca-params.conf", "\nlamp_bulb_colour = blue");
    assertThatThrownBy(() -> rank().open(Lamp.FRAMEWORK))
        .hasMessageContainingAll(
            "'blue'", "lamp_bulb_colour", "mca-params.conf:2", "white (0), red (1)");
  }

  @Test
  void mistakesAreReportedOnceAndOnlyWhenTheyCanBeJudged() throws IOException {
    write("etc/mca-params-override.conf", "lamp = ^candle");
    write("etc/mca-params.conf", "lamp_bulb_color=red\nlamp_candle_wick=2\napp_max=1\nlamp=bulb");
    env.putAll(Map.of("JMCA_MCA_lamp_bulb_color", "red", "OMPI_MCA_lamp_bulb_priorty", "1"));
    env.putAll(
        Map.of(
            "OMPI_MCA_ess",
            "pmi",
            "OMPI_MCA_lamp_ucx_priority",
            "1",
            "OMPI_MCA_lamp_bulbs_colour",
            "1"));
    Mca rank = rank();
    rank.context("app").get(LIMIT);
    rank.reportParamMistakes();
    assertThat(stderr.lines()).isEmpty();

    rank.open(Lamp.FRAMEWORK);
    assertThat(stderr.lines())
        .satisfiesExactly(
            line ->
                assertThat(line)
                    .endsWith(
                        "lamp_bulb_color, from environment; the nearest name is lamp_bulb_colour"),
            line -> assertThat(line).endsWith("the nearest name is lamp_bulb_priority"),
            line ->
                assertThat(line)
                    .contains("lamp, from file", "is ignored", "mca-params-override.conf:1"));
  }

  @Test
  void aHeldWarningComesOnceWhenItsScopeCloses() {
    Mca rank = rank();
    try (Scope starting = new Scope("the start")) {
      rank.holdWarnings(starting);
      rank.context("app").log().warn("early");
      rank.context("app").log().warn("early");
      assertThat(stderr.lines()).isEmpty();
    }
    assertThat(stderr.lines()).containsExactly("jmca: warning: app: early");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a = x,y\nb = /p q#r\n",
        "\ufeffa = x,y\r\n\r\nb = /p q#r\r\n",
        "a=x,y\rb=/p q#r",
        "\t A\t=\t\"x,y\"  # note\n// it's a note\nb = '/p q#r' // more\n",
        "/* a = 1\n */ a = \"x\",\"y\" /* c */\nb\u00a0= \u201c/p q#r\u201d",
        "a = old\n--mca a x,y \\\n -mca b \"/p q#r\" # both\n"
      })
  void aFileAsPeopleSaveItReadsAsTheCleanOne(String text) throws IOException {
    Map<String, String> values = new HashMap<>();
    ParamFile.read(write("f", text))
        .assignments()
        .forEach(it -> values.putIfAbsent(it.name(), it.value()));
    assertThat(values).isEqualTo(Map.of("a", "x,y", "b", "/p q#r"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "btl tcp",
        "= 1",
        "export A=1",
        "a = \"open",
        "--mca a",
        "--np 2",
        "/* open",
        "[btl]"
      })
  void junkIsAnErrorWithItsFileAndLine(String junk) throws IOException {
    Path file = write("f", "a = 1\n" + junk + "\nb = 2\n");
    assertThatThrownBy(() -> ParamFile.read(file)).hasMessageStartingWith(file + ":2: ");
  }

  @Test
  void filesThatCannotBeReadSayWhy() throws IOException {
    assertThatThrownBy(() -> ParamFile.read(home.resolve("gone")))
        .hasMessageContaining("gone does not exist");
    Path wide = Files.writeString(home.resolve("wide"), "a = 1", UTF_16);
    assertThatThrownBy(() -> ParamFile.read(wide)).hasMessageContaining("UTF-8");
    Path huge = write("huge", "#".repeat(2 << 20));
    assertThatThrownBy(() -> ParamFile.read(huge)).hasMessageContaining("limit of 1 MiB");
  }
}
