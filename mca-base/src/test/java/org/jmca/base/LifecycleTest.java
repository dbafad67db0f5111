package org.jmca.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jmca.base.container.Container;
import org.jmca.base.container.ParamSources;
import org.jmca.base.fixture.bulb.Bulb;
import org.jmca.base.fixture.candle.Candle;
import org.jmca.base.fixture.lamp.Lamp;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Register, open, query, select and close. */
public class LifecycleTest {
  private static final List<String> JOURNAL = new ArrayList<>();
  private static final Framework<Component> POWER =
      Framework.of("power", Component.class, "Feeds.");
  private static final Framework<Lamp> WIRED = Lamp.FRAMEWORK.dependsOn(POWER);

  @RegisterExtension final Stderr stderr = new Stderr();

  /** Notes each step, and throws in the one that its parameter names. */
  abstract static class Scripted implements Lamp {
    private static final Param<String> FAULT = Param.string("fault", "", "Where to throw.");
    private Context context;

    private void step(String step) {
      JOURNAL.add(context.owner() + " " + step);
      String fault = context.get(FAULT);
      if (fault.equals(step)) {
        throw new AssertionError("boom");
      } else if (fault.equals("absent in " + step)) {
        throw new NotAvailableException("no socket");
      } else if (fault.equals("fatal in " + step)) {
        throw new FatalException("fire");
      }
    }

    @Override
    public void register(Context given) {
      context = given;
      step("register");
    }

    @Override
    public void open(Context given) {
      given.scope().onClose(() -> step("scope"));
      step("open");
    }

    @Override
    public Offer<Supplier<String>> query(Context given) {
      class Light implements Supplier<String>, AutoCloseable {
        @Override
        public String get() {
          return given.owner();
        }

        @Override
        public void close() {
          step("module");
        }
      }
      given.scope().onClose(() -> step("module scope"));
      step("query");
      return Offer.of(new Light());
    }

    @Override
    public void close() {
      step("close");
    }
  }

  @McaComponent(framework = "lamp", name = "arc", priority = 50)
  public static final class Arc extends Scripted {}

  @McaComponent(framework = "lamp", name = "neon", priority = 40)
  public static final class Neon extends Scripted {}

  @McaComponent(framework = "power", name = "mains")
  public static final class Mains extends Scripted {}

  @McaComponent(framework = "lamp", name = "shade", priority = 1)
  public static final class Shade implements Lamp {
    @Override
    public Offer<Supplier<String>> query(Context context) {
      return Offer.wrapping(inner -> () -> "shaded " + inner.get());
    }
  }

  @McaComponent(framework = "lamp", name = "dimmer", priority = 2)
  public static final class Dimmer implements Lamp {
    @Override
    public Offer<Supplier<String>> query(Context context) {
      return Offer.wrapping(inner -> () -> "dimmed " + inner.get());
    }
  }

  @BeforeEach
  void forget() {
    JOURNAL.clear();
  }

  private static Mca scripted(String name, String value) {
    return Container.ofClasses(Neon.class, Arc.class, Mains.class)
        .newMca(ParamSources.none().with(name, value));
  }

  private static Selection<Supplier<String>> selectOne(Mca rank) {
    return rank.open(Lamp.FRAMEWORK).selectOne("the room", Lamp::query);
  }

  @Test
  void everythingClosesInReverseAndALoserAtOnce() {
    Mca rank = scripted("lamp", "");
    rank.open(WIRED).selectOne("the room", Lamp::query);
    assertThat(JOURNAL)
        .containsExactly(
            "power/mains register",
            "power/mains open",
            "lamp/arc register",
            "lamp/neon register",
            "lamp/arc open",
            "lamp/neon open",
            "lamp/arc query",
            "lamp/neon query",
            "lamp/neon module",
            "lamp/neon module scope");
    JOURNAL.clear();
    rank.close();
    assertThat(JOURNAL)
        .containsExactly(
            "lamp/arc module",
            "lamp/arc module scope",
            "lamp/neon close",
            "lamp/neon scope",
            "lamp/arc close",
            "lamp/arc scope",
            "power/mains close",
            "power/mains scope");
    assertThatThrownBy(() -> rank.open(WIRED)).hasMessageContaining("has closed");
  }

  @Test
  void onlyTheLastReferenceClosesAndAClosedFrameworkOpensAfresh() {
    Mca rank = scripted("lamp", "arc");
    Components<Component> power = rank.open(POWER);
    Components<Lamp> lamps = rank.open(WIRED);
    rank.open(WIRED).close();
    power.close();
    assertThat(rank.frameworks()).containsExactly(power, lamps);

    lamps.close();
    assertThat(rank.frameworks()).isEmpty();
    assertThatThrownBy(() -> lamps.selectAll("late", Lamp::query))
        .hasMessageContaining("has closed");
    assertThat(selectOne(rank).module().get()).isEqualTo("lamp/arc");
  }

  @Test
  void aFailedOpenGivesBackWhatItTook() {
    Mca rank = scripted("lamp_neon_fault", "fatal in open");
    assertThatThrownBy(() -> rank.open(WIRED))
        .isInstanceOf(FatalException.class)
        .hasMessage("fire");
    assertThat(rank.frameworks()).isEmpty();
    assertThat(JOURNAL)
        .endsWith(
            "lamp/neon scope",
            "lamp/arc close",
            "lamp/arc scope",
            "power/mains close",
            "power/mains scope");
  }

  @Test
  void aFatalAnswerStopsTheSelectionAndClosesItsModules() {
    assertThatThrownBy(() -> selectOne(scripted("lamp_neon_fault", "fatal in query")))
        .hasMessage("fire");
    assertThat(JOURNAL)
        .endsWith("lamp/neon module scope", "lamp/arc module", "lamp/arc module scope");
  }

  @ParameterizedTest
  @CsvSource({
    "register,neon",
    "open,neon",
    "query,neon",
    "module,arc",
    "module scope,arc",
    "close,arc",
    "scope,arc"
  })
  void aComponentThatThrowsIsNamedOnceAndTheRestGoOn(String step, String winner) {
    try (Mca rank = scripted("lamp_arc_fault", step)) {
      rank.open(WIRED);
      assertThat(selectOne(rank).module().get()).isEqualTo("lamp/" + winner);
      selectOne(rank);
    }
    assertThat(stderr.lines())
        .singleElement()
        .asString()
        .contains("lamp/arc", "AssertionError: boom");
    assertThat(JOURNAL).contains("lamp/neon close", "lamp/neon scope", "power/mains scope");
    assertThat(JOURNAL.contains("lamp/arc scope")).isEqualTo(!step.equals("register"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"register", "open", "query"})
  void aComponentThatIsNotAvailableLeavesQuietlyWithItsReason(String step) {
    assertThat(selectOne(scripted("lamp_arc_fault", "absent in " + step)).explain())
        .contains("lamp/neon: selected at priority 40", "no socket");
    assertThat(stderr.lines()).isEmpty();
  }

  @Test
  void wrappersGoRoundTheWinnerAndEveryDecisionKeepsItsReason() {
    Mca rank =
        Container.ofClasses(
                Shade.class, Bulb.class, Dimmer.class, Candle.class, Arc.class, Neon.class)
            .newMca(ParamSources.none().with("lamp", "^arc").with("lamp_neon_priority", "-1"));
    Selection<Supplier<String>> selection = selectOne(rank);
    assertThat(selection.module().get()).isEqualTo("dimmed shaded WHITE bulb");
    assertThat(selection.decisions())
        .map(Decision::toString)
        .containsExactly(
            "lamp/dimmer: selected as a wrapper at priority 2",
            "lamp/shade: selected as a wrapper at priority 1",
            "lamp/bulb: selected at priority 20",
            "lamp/candle: lost at priority 10 to lamp/bulb at 20",
            "lamp/arc: excluded by lamp=^arc from command line",
            "lamp/neon: its priority is -1");

    rank.prepareWrite("lamp_candle_priority", "21").run();
    assertThat(selectOne(rank).module().get()).isEqualTo("dimmed shaded candle");
  }

  private static List<String> allowed(ParamSources sources) {
    Mca rank = Container.ofClasses(Bulb.class, Candle.class, Arc.class).newMca(sources);
    return rank
        .open(Lamp.FRAMEWORK.implying("candle"))
        .selectAll("all", Lamp::query)
        .modules()
        .stream()
        .map(module -> module.instance().identity().name())
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''|arc bulb candle",
        "bulb,arc|arc bulb candle",
        "' Globe , '|bulb candle",
        "^globe,unknown|arc candle",
        "^^arc|bulb candle",
        "^ candle|arc bulb"
      })
  void selectionLists(String list, String expected) {
    assertThat(String.join(" ", allowed(ParamSources.none().with("lamp", list))))
        .isEqualTo(expected);
  }

  @Test
  void aBadListNamesTheValidComponentsUnlessItWasMeantForNativeOpenMpi() {
    assertThatThrownBy(() -> allowed(ParamSources.none().with("lamp", "arc,blub")))
        .hasMessageContainingAll("no lamp component 'blub'", "arc, bulb, candle", "command line");
    assertThatThrownBy(() -> allowed(ParamSources.none().with("lamp", "arc,^bulb")))
        .hasMessageContaining("^ only at the start");
    assertThat(allowed(ParamSources.of(Map.of("OMPI_MCA_lamp", "ucx,arc"), Map.of())))
        .containsExactly("arc", "candle");
    assertThat(allowed(ParamSources.of(Map.of("OMPI_MCA_lamp", "ucx,candle"), Map.of())))
        .hasSize(3);
  }

  @Test
  @Timeout(120)
  void aClosedSelectionLeavesNothingBehind() throws InterruptedException {
    Mca rank = Container.ofClasses(Bulb.class, Candle.class).newMca(ParamSources.none());
    Components<Lamp> lamps = rank.open(Lamp.FRAMEWORK);
    Selection<Supplier<String>> selection = lamps.selectAll("a", Lamp::query);
    List<WeakReference<?>> parts =
        List.of(
            new WeakReference<>(selection),
            new WeakReference<>(selection.modules().getFirst().scope()));
    selection.close();
    selection = null;
    while (!parts.stream().allMatch(part -> part.refersTo(null))) {
      System.gc();
      Thread.sleep(10);
    }
    assertThat(lamps.instances()).extracting(Instance::modules).containsOnly(0);
  }

  @Test
  void theGuardFailsTheRankOnceEverythingHasClosed() {
    Mca rank = scripted("mca_base_guard", "TRUE");
    rank.open(WIRED)
        .selectOne(
            "the room",
            (lamp, context) -> {
              if (lamp instanceof Arc) {
                context.pool("fuses", Object::new, _ -> {}).take();
              }
              return lamp.query(context);
            });
    assertThatThrownBy(rank::close)
        .hasMessage("mca_base_guard: pool fuses of lamp/arc leaked 1 item");
    assertThat(JOURNAL).endsWith("power/mains scope");
  }
}
