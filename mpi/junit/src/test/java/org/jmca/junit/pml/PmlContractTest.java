package org.jmca.junit.pml;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.pml.check.CheckComponent;
import org.jmca.pml.monitoring.MonitoringComponent;
import org.jmca.pml.ob1.Ob1Component;
import org.jmca.spi.Communicator;
import org.jmca.spi.pml.Envelope;
import org.jmca.spi.pml.ForwardingPmlModule;
import org.jmca.spi.pml.Pending;
import org.jmca.spi.pml.PmlComponent;
import org.jmca.spi.pml.PmlContext;
import org.jmca.spi.pml.PmlModule;
import org.jmca.spi.pml.PmlState;
import org.jmca.spi.pml.SendRequest;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PmlContractTest {
  @TestFactory
  Stream<DynamicTest> ob1() {
    return PmlContract.of(Ob1Component.class).tests();
  }

  @TestFactory
  Stream<DynamicTest> ob1WithLittleCredit() {
    return PmlContract.of(Ob1Component.class).with("pml_ob1_eager_credit", "0").seed(2).tests();
  }

  @TestFactory
  Stream<DynamicTest> monitoring() {
    return PmlContract.of(MonitoringComponent.class)
        .around(Ob1Component.class)
        .with("pml_monitoring_enable", "1")
        .tests();
  }

  @TestFactory
  Stream<DynamicTest> check() {
    return PmlContract.of(CheckComponent.class)
        .around(Ob1Component.class)
        .with("pml_check_enable", "true")
        .tests();
  }

  @ParameterizedTest
  @CsvSource({
    "unsigns, MESSAGES_OF_ANY_LENGTH_ARRIVE_WHOLE_AND_IN_ORDER, the signature of",
    "forgets, A_SUCCESSOR_GOES_ON_FROM_ANY_POINT, it hangs",
    "takes, A_PROBE_LEAVES_A_MESSAGE_AND_A_MATCHED_PROBE_TAKES_IT, but was",
    "hides, A_SYNCHRONOUS_SEND_IS_PENDING_UNTIL_IT_MATCHES, the unmatched sends",
    "declines, A_CANCELLED_TRANSFER_NEVER_TAKES_PLACE, not every component is in use"
  })
  void aFaultIsNamed(String fault, PmlClause clause, String told) {
    PmlContract contract =
        PmlContract.of(Faulty.class).around(Ob1Component.class).with("pml_faulty_fault", fault);
    assertThatThrownBy(() -> contract.check(clause))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(told);
  }

  @McaComponent(framework = "pml", name = "faulty")
  public static final class Faulty implements PmlComponent {
    private static final Param<String> FAULT = Param.string("fault", "", "What it does wrong.");

    @Override
    public Offer<PmlModule> query(PmlContext context) {
      String fault = context.get(FAULT);
      return fault.equals("declines")
          ? Offer.decline("it is off")
          : Offer.wrapping(inner -> new FaultyModule(inner, fault));
    }
  }

  private static final class FaultyModule extends ForwardingPmlModule {
    private final String fault;

    FaultyModule(PmlModule inner, String fault) {
      super(inner);
      this.fault = fault;
    }

    @Override
    public void send(SendRequest request) {
      long signature = request.signature();
      request.sign(fault.equals("unsigns") ? 0 : signature);
      inner.send(request);
      request.sign(signature);
    }

    @Override
    public Envelope probe(Communicator comm, int source, int tag) {
      Envelope found = inner.probe(comm, source, tag);
      if (fault.equals("takes")) {
        inner.matchedProbe(comm, source, tag);
      }
      return found;
    }

    @Override
    public Pending pending() {
      return fault.equals("hides")
          ? new Pending(List.of(), List.of(), List.of(), List.of(), Set.of())
          : inner.pending();
    }

    @Override
    public void takeOver(PmlState state) {
      if (!fault.equals("forgets")) {
        inner.takeOver(state);
      }
    }
  }
}
