package org.jmca.junit.osc;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.osc.pt2pt.Pt2ptComponent;
import org.jmca.osc.rdma.RdmaComponent;
import org.jmca.osc.sm.SmComponent;
import org.jmca.spi.osc.OscComponent;
import org.jmca.spi.osc.OscContext;
import org.jmca.spi.osc.OscModule;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OscContractTest {
  @TestFactory
  Stream<DynamicTest> pt2pt() {
    return OscContract.of(Pt2ptComponent.class).tests();
  }

  @TestFactory
  Stream<DynamicTest> rdma() {
    return OscContract.of(RdmaComponent.class).tests();
  }

  @TestFactory
  Stream<DynamicTest> sm(@TempDir Path memory) {
    return OscContract.of(SmComponent.class)
        .with("osc_sm_backing_directory", memory.toString())
        .tests();
  }

  @ParameterizedTest
  @CsvSource({
    "flush, A_FLUSH_COMPLETES_PUTS_AND_GETS_OF_ANY_LENGTH, what a get has loaded",
    "accumulate, ACCUMULATES_ARE_ATOMIC, the former values",
    "unlock, AN_EXCLUSIVE_LOCK_KEEPS_OTHERS_WAITING, it hangs: the lock after an unlock",
    "signal, SIGNALS_ARE_COUNTED_BY_SENDER_AND_KIND, the signals",
    "query, ONE_COMPARE_AND_SWAP_WINS, no flavor"
  })
  void aFaultIsNamed(String skipped, OscClause clause, String told) {
    OscContract contract = OscContract.of(Faulty.class).with("osc_faulty_skips", skipped);
    assertThatThrownBy(() -> contract.check(clause))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(told);
  }

  @McaComponent(framework = "osc", name = "faulty")
  public static final class Faulty implements OscComponent {
    private static final Param<String> SKIPS =
        Param.string("skips", "", "The method that does nothing.");

    @Override
    public Offer<OscModule> query(OscContext context) {
      String skipped = context.get(SKIPS);
      if (skipped.equals("query")
          || !(new Pt2ptComponent().query(context) instanceof Offer.Made<OscModule> sound)) {
        return Offer.decline("it cannot");
      }
      return Offer.of(
          (OscModule)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {OscModule.class},
                  (_, method, arguments) ->
                      method.getName().equals(skipped)
                          ? null
                          : method.invoke(sound.module(), arguments)));
    }
  }
}
