package example.chain;

import java.util.stream.Stream;
import org.jmca.coll.basic.BasicComponent;
import org.jmca.junit.coll.CollContract;
import org.jmca.spi.coll.Collective;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ChainTest {
  @TestFactory
  Stream<DynamicTest> keepsTheContract() {
    return CollContract.of(ChainComponent.class, BasicComponent.class)
        .functions(Collective.BCAST)
        .with("coll_chain_min_bytes", "16")
        .tests();
  }
}
