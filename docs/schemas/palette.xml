<?xml version="1.0" encoding="UTF-8"?>
<!-- Written by Affect -->
<root BTCPP_format="4">
  <TreeNodesModel>
    <Condition ID="AffectChance" editable="true">
      <input_port name="odds"/>
    </Condition>
    <Condition ID="AffectValue" editable="true">
      <input_port name="above"/>
      <input_port name="below"/>
      <input_port name="is"/>
      <input_port name="key"/>
      <input_port name="until_above"/>
      <input_port name="until_below"/>
    </Condition>
    <Decorator ID="Cooldown" editable="true">
      <input_port name="msec"/>
    </Decorator>
    <Control ID="EmotionalSelector" editable="true">
      <input_port name="preset"/>
    </Control>
    <Decorator ID="Estimate" editable="true">
      <input_port name="max_seconds"/>
      <input_port name="min_seconds"/>
      <input_port name="plan"/>
      <input_port name="risk"/>
    </Decorator>
    <Condition ID="Feel" editable="true">
      <input_port name="above"/>
      <input_port name="below"/>
      <input_port name="declare"/>
      <input_port name="emotion"/>
      <input_port name="until_above"/>
      <input_port name="until_below"/>
    </Condition>
    <Control ID="MemoryFallback" editable="true"/>
    <Control ID="RandomSelector" editable="true"/>
    <Control ID="WeightedSelector" editable="true">
      <input_port name="weights"/>
    </Control>
    <Control ID="When" editable="true"/>
  </TreeNodesModel>
</root>
