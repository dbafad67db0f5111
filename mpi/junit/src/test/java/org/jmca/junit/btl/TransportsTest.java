package org.jmca.junit.btl;

import java.util.stream.Stream;
import org.jmca.btl.self.SelfComponent;
import org.jmca.btl.sm.SmComponent;
import org.jmca.btl.tcp.TcpComponent;
import org.jmca.btl.thread.ThreadComponent;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The transports that ship keep the contract. */
class TransportsTest {
  @TestFactory
  Stream<DynamicTest> self() {
    return BtlContract.of(SelfComponent.class).tests();
  }

  @TestFactory
  Stream<DynamicTest> sm() {
    return BtlContract.of(SmComponent.class).tests();
  }

  @TestFactory
  Stream<DynamicTest> thread() {
    return BtlContract.of(ThreadComponent.class).tests();
  }

  @TestFactory
  Stream<DynamicTest> tcp() {
    return BtlContract.of(TcpComponent.class).tests();
  }

  /** With this many connections a rank polls through a selector, and most writes are partial. */
  @TestFactory
  Stream<DynamicTest> tcpAmongManyHostsWithSmallBuffers() {
    return BtlContract.of(TcpComponent.class)
        .hosts("a", "a", "b", "c", "d")
        .with("btl_tcp_if_include", "127.0.0.0/8")
        .with("btl_tcp_sndbuf", "64k")
        .with("btl_tcp_eager_limit", "1001")
        .with("btl_tcp_max_send_size", "20001")
        .tests();
  }
}
