package org.jmca.junit.btl;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.btl.self.SelfComponent;
import org.jmca.spi.Peer;
import org.jmca.spi.btl.BtlComponent;
import org.jmca.spi.btl.BtlContext;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.btl.BtlModule;
import org.jmca.spi.datatype.ModuleMemory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The kit finds what it is there to find. */
class BtlContractTest {
  @ParameterizedTest
  @CsvSource({
    "corrupts, the bytes of fragment",
    "mistags, the tag of fragment",
    "loses, the length of fragment",
    "lingers, still polled after stop",
    "leaks, left the thread",
    "isolated, reaches no rank"
  })
  void aFaultIsNamed(String fault, String told) {
    BtlContract contract = BtlContract.of(Faulty.class).with("btl_faulty_fault", fault);
    assertThatThrownBy(() -> contract.check(Clause.FRAGMENTS_ARRIVE_ONCE_WHOLE_AND_IN_ORDER))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(told);
  }

  @McaComponent(framework = "btl", name = "faulty")
  public static final class Faulty implements BtlComponent {
    private static final Param<String> FAULT = Param.string("fault", "", "What it does wrong.");

    @Override
    public Offer<BtlModule> query(BtlContext context) {
      var sound = (Offer.Made<BtlModule>) new SelfComponent().query(context);
      return Offer.of(new FaultyModule(sound.module(), context.get(FAULT), context), 1);
    }
  }

  private record FaultyModule(BtlModule sound, String fault, BtlContext context)
      implements BtlModule {
    @Override
    public byte[] address() {
      return sound.address();
    }

    @Override
    public void start() {
      if (fault.equals("lingers")) {
        context.rank().progress().activate(() -> 0);
      } else if (fault.equals("leaks")) {
        Thread.ofPlatform().start(() -> LockSupport.parkNanos(Duration.ofMinutes(1).toNanos()));
      }
    }

    @Override
    public boolean reaches(Peer peer, byte[] address) {
      return !fault.equals("isolated") && sound.reaches(peer, address);
    }

    @Override
    public BtlEndpoint connect(Peer peer, byte[] address) throws IOException {
      return new FaultyEndpoint(sound.connect(peer, address), fault);
    }

    @Override
    public void stop() {
      sound.stop();
    }
  }

  private static final class FaultyEndpoint implements BtlEndpoint {
    private static final int VICTIM = 33;

    private final BtlEndpoint sound;
    private final String fault;
    private long offset;
    private int length;

    FaultyEndpoint(BtlEndpoint sound, String fault) {
      this.sound = sound;
      this.fault = fault;
    }

    @Override
    public long claim(int tag, int newLength) {
      length = newLength;
      offset = sound.claim(strikes("mistags") ? tag ^ 1 : tag, length);
      return offset;
    }

    @Override
    public ModuleMemory buffer() {
      return sound.buffer();
    }

    @Override
    public void commit() {
      if (strikes("corrupts")) {
        buffer().putLong(offset, 0);
      }
      if (!strikes("loses")) {
        sound.commit();
      }
    }

    @Override
    public int eagerLimit() {
      return sound.eagerLimit();
    }

    @Override
    public int maxSendSize() {
      return sound.maxSendSize();
    }

    private boolean strikes(String kind) {
      return length == VICTIM && fault.equals(kind);
    }
  }
}
