<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4" main_tree_to_execute="Main">
  <include path="parts/door.xml"/>
  <BehaviorTree ID="Main">
    <ReactiveFallback>
      <Sequence>
        <Feel emotion="fear" above="0.6" until_below="0.2"/>
        <Cooldown msec="2000"><Action ID="flee" speed="1.5"/></Cooldown>
      </Sequence>
      <SequenceWithMemory>
        <SetBlackboard output_key="tries" value="2"/>
        <SubTree ID="Door" attempts="{tries}"/>
        <EmotionalSelector>
          <Estimate risk="0.6" min_seconds="2" max_seconds="3"><Épée/></Estimate>
          <Estimate risk="0.2" plan="1.7"><Timeout msec="1500"><Sleep msec="3000"/></Timeout></Estimate>
        </EmotionalSelector>
      </SequenceWithMemory>
    </ReactiveFallback>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="flee"><input_port name="speed" default="1"/></Action>
  </TreeNodesModel>
</root>
