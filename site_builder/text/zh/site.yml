language: 中文
separator: 、
between_sentences: ""
footer: 由 worldatlas 生成。worldatlas 是 WorldAtlas 指标的独立实现。
theme:
  default: 切换到深色模式
  slate: 切换到浅色模式
scroll:
  sideways: 左右滑动查看其余部分 →
  down: 在表格内向下滚动可查看更多行 ↓
nav:
  home: 首页
  leaderboard: 排行榜
  explore: 证据
  metrics: 指标
  method: 评测方法
  manual: 使用手册
  search: 搜索
search:
  found: 找到 {count} 处
  none: 没有找到相关内容。请减少或更换关键词。
  failed: 搜索索引加载失败。请检查网络后重新输入。
not_found:
  title: 找不到页面
  text: “{site}”中没有这个地址。页面可能已经移动，也可能是链接有误。
home:
  eyebrow: 视频与世界模型评测
  lead: 这里的每个数字都能追溯到具体视频并自行复算；做不到的，都有明确标注。
  open_leaderboard: 查看排行榜
  submit: 提交模型
  count_videos: 有证据的视频
  count_metrics: 已评测的指标
  count_verified: 经证据核验的分数
  count_historical: 历史值
  all_rows: 查看完整表格
  check: 任何数字都可以自己核查
  trace: 追溯来源
  trace_text: 点击排行榜上的任一数字，即可看到它背后的每个视频、逐帧的测量值，以及重新评测它的命令。
  audit: 审计网站
  audit_text: 只需一份网站副本，一条命令即可复算全部分数、区间和名次。
  rescore: 重新评测视频
  rescore_text: 如果手头有视频，审计还会核对每个视频是否就是当初评测的文件，并抽样重新评测。
  historical_means: 历史值是别处已发表的汇总值。本站没有它们的逐视频证据，因此无法复算，也不参与排名。
  rank: 名次
  overall: 总分（0–100）
  range_means: 括号内是考虑偶然性后，该行可能的名次范围。
  status_means: "{status}：{meaning}。"
  pair: 分数的差别是什么样子
  pair_text: 根据同一提示词或输入生成的两段视频，以及它们在{metric}上的分数。
  pair_controls: 两段都是对照：人工合成的视频，并非由模型生成。
  pair_high: 较高
  pair_low: 较低
  pair_score: "{score} 分"
  tables_differ: 请只在同一张表内比较数字：各表的用例不同，总分规则也可能不同。
dimension:
  quality: 画质
  quality_text: 画面能否长时间保持稳定？
  control: 可控性
  control_text: 模型是否照要求做了？
  geometry: 几何
  geometry_text: 这是不是同一个自洽的世界？
  other: 其他已发表指标
field:
  sample_id: 用例
  suite: 测试集
  style: 风格
  environment: 环境
  scene: 场景
  prompt: 提示词
  prompt_source: 提示词来源
