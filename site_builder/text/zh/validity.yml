fault:
  blur: 模糊
  noise: 噪点
  hue_drift: 色相漂移
  fade: 渐暗
  flicker: 闪烁
  style_drift: 风格漂移
  cut: 镜头切换
  warp: 扭曲
  freeze: 冻结
  black_out: 黑屏
  soft_start: 开头模糊
  re_encoding: 重新编码
  resolution: 尺寸减半
  frame_rate: 帧率减半
probe:
  title: 各指标能看到什么
  lead: 我们给正常视频逐一加入缺陷，每种分四档强度，然后重新评测。已发表的公式保持原样；它的弱点会在这里如实列出，由其他指标来弥补。
  heat_map: 指标对缺陷的响应
  reading: "大字是最强一档时分数的平均变化（百分制），小字是分数与强度的秩相关系数在各视频上的平均值。粗体表示指标能看到该缺陷：分数至少下降 {points} 分，且相关系数不高于 −{correlation}。方框标出该指标本应检测的缺陷。正号表示该缺陷反而使分数上升。"
  faults: 缺陷
  changes: 不应有影响的改动
  curves: 每条曲线是某种缺陷从无到最强时的平均分数，数字是分数的变化（百分制）。
  sees: 能看到
  uneven: 下降不稳定
  blind: 看不到
  rewards: 反而加分
  source_own: 数据来自本评测集的 {count} 个视频。
  source_real: 数据来自微软 LatentSpatialMemory 项目主页（MIT 许可）的 {count} 个世界模型视频，使用默认参数。
  source_controls: 数据来自演示中的 {count} 个 steady 对照片段，使用默认参数。
  unprobed: "未做探测："
  misses: 未达标之处
  miss: "{metric}对它本应检测的缺陷（{fault}）响应不足：变化 {change} 分，相关系数 {correlation}。"
  unseen: "本站评测的指标都不能稳定地看到这种缺陷：{fault}。"
  all_seen: 每种缺陷都至少能被一项指标看到。
  correlations: 指标之间的相关性
  correlations_text: 在本评测集全部已评测视频上计算的 Spearman 秩相关系数。接近 1 的两项指标，反映的基本是同一件事。
  too_few: 已评测的视频太少，无法计算指标之间的相关性。
